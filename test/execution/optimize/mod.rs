//! Optimizations give the results of the source.

mod arithmetic;
mod loads;
mod loops;
mod unrolling;
