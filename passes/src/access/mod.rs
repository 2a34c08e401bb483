//! Views and builders of memory accesses and messages, for every stage that reads or makes them.

pub mod address;
pub mod bounds;
pub mod data;
pub mod per_lane;
pub mod request;
pub mod transfer;
pub mod units;
