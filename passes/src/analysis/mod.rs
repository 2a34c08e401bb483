//! Facts about a function, kept in side tables. An edit of the IR may outdate them.

pub mod alignment;
pub mod bounds;
pub mod calls;
pub mod cfg;
pub mod crowding;
pub mod demanded;
pub mod indices;
pub mod liveness;
pub mod loops;
pub mod origins;
pub mod picks;
pub mod pressure;
pub mod ranges;
