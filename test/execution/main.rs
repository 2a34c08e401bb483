//! Each module compiles kernels, runs them in the simulator, and compares with results computed in Rust.

pub mod harness;
pub mod intel;
pub mod text;

mod arithmetic;
mod checks;
mod control;
mod differential;
mod embedding;
mod examples;
mod formats;
mod fuzz;
mod guest;
mod handles;
mod import;
mod independence;
mod intrinsics;
mod kinds;
mod launch;
mod layers;
mod legalize;
mod limits;
mod machine;
mod manual;
mod memory;
mod optimize;
mod passes;
mod peer;
mod program;
mod special;
mod spirv;
mod stages;
mod surfaces;
mod tiles;
mod units;
mod work_items;
mod xegpu;
