//! The intrinsics of Intel's vector compiler, `llvm.genx.*` and `llvm.vc.*`, that no other language has a name for.

mod alu;
mod atomic_loops;
mod divergence;
mod formats;
mod graphics;
mod lsc;
mod matrix;
mod products;
mod regions;
mod requests;
mod surfaces;
mod svm;
mod system;
mod thread;
mod tiles;
mod units;

pub use self::{
    alu::native_power,
    formats::{convert_16_bits, round_to_tf32},
    system::read_register,
    units::Call,
};
use super::core::{Row, Rule::Refused};

pub const TABLES: &[&[Row]] = &[
    alu::ROWS,
    formats::ROWS,
    matrix::ROWS,
    products::ROWS,
    divergence::ROWS,
    REFUSED,
    system::ROWS,
    graphics::ROWS,
    lsc::ROWS,
    regions::ROWS,
    surfaces::ROWS,
    svm::ROWS,
    tiles::ROWS,
    thread::ROWS,
    units::ROWS,
];

const REFUSED: &[Row] = &[
    (
        "llvm.genx.{bdpas,lfsr,biased.rounding.hf8,4bit.downconvert,packed.4bit.upconvert.lut,raw.sendg} \
         llvm.genx.mxfp.{reduce.32x32,linearize}",
        Refused("only devices after ptl have it"),
    ),
    ("llvm.genx.{aaaabegin,zzzzend}", Refused("it only marks an end of Intel's list")),
    (
        "llvm.genx.{alloca,jump.table,convert.addr,add.addr}",
        Refused("only the late passes of Intel's compiler give it a meaning"),
    ),
    (
        "llvm.genx.get.scoreboard.{bti,deltas,depcnt}",
        Refused("only the CM runtime has a scoreboard, and a device binary cannot ask for one"),
    ),
    ("llvm.genx.transpose.ld", Refused("vISA has no such instruction")),
];
