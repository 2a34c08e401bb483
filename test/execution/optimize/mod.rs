//! Optimizations give the results of the source.

mod accesses;
mod arithmetic;
mod counters;
mod loads;
mod loops;
mod unrolling;
