//! Messages to images and fixed-function units. Each row names the arguments, in the words of [`Call::new`].

mod blocks;
mod call;

use genx_visa::{AtomicOp, Unit, UnitAction, UnitOp};

pub use self::call::Call;
use self::call::unsigned;
use crate::import::core::{Rule::Many, prelude::*};

/// Rows of the form `intrinsics => rule(arguments)`.
macro_rules! rows {
    ($($names:literal => $rule:path [$($argument:expr),*];)*) => { &[$(($names, Many(|s| $rule(s, $($argument),*)))),*] };
}

pub const ROWS: &[Row] = rows! {
    "llvm.genx.media.ld" => blocks::media ["media_ld", "field surface plane width x y"];
    "llvm.genx.media.st" => blocks::media ["media_st", "field surface plane width x y data"];
    "llvm.genx.gather4.typed" => plain ["gather4_typed", "channels+_ if surface list list list else"];
    "llvm.genx.scatter4.typed" => plain ["scatter4_typed", "channels+_ if surface list list list data"];
    "llvm.genx.typed.atomic.{inc,dec}" => atomic ["if surface list..."];
    "llvm.genx.typed.atomic.{add,sub,min,max,imin,imax,xchg,and,or,xor,fmin,fmax,fadd,fsub}"
        => atomic ["if surface value list..."];
    "llvm.genx.typed.atomic.{cmpxchg,fcmpwr}" => atomic ["if surface value expected list..."];

    "llvm.genx.lsc.{load2d,prefetch2d}.typed.bti"
        => blocks::typed ["lsc_load_block2d.tgm", "l1 l3 surface height width x y"];
    "llvm.genx.lsc.store2d.typed.bti"
        => blocks::typed ["lsc_store_block2d.tgm", "l1 l3 surface height width x y data"];
    "llvm.genx.lsc.load.merge.quad.typed.bti"
        => plain ["lsc_load_quad.tgm", "if l1 l3 channels surface list list list list else"];
    "llvm.genx.lsc.prefetch.quad.typed.bti" => plain ["lsc_load_quad.tgm", "if l1 l3 channels surface list..."];
    "llvm.genx.lsc.store.quad.typed.bti"
        => plain ["lsc_store_quad.tgm", "if l1 l3 channels surface list list list list data"];
    "llvm.vc.internal.lsc.load.2d.tgm.{bti,bss}"
        => blocks::typed ["lsc_load_block2d.tgm", "cache surface height width x y"];
    "llvm.vc.internal.lsc.store.2d.tgm.{bti,bss}"
        => blocks::typed ["lsc_store_block2d.tgm", "cache surface height width x y data"];
    "llvm.vc.internal.lsc.load.quad.{tgm,tgm.bss}"
        => plain ["lsc_load_quad.tgm", "if cache channels surface list list list list else"];
    "llvm.vc.internal.lsc.prefetch.quad.{tgm,tgm.bss}"
        => plain ["lsc_load_quad.tgm", "if cache channels surface list..."];
    "llvm.vc.internal.lsc.store.quad.{tgm,tgm.bss}"
        => plain ["lsc_store_quad.tgm", "if cache channels surface list list list list data"];

    "llvm.genx.sample" => simple_sample ["sample_3d", "channels+_ sampler surface list..."];
    "llvm.genx.load" => simple_sample ["load_lz", "channels+_ surface list..."];
    "llvm.genx.3d.sample" => sample [0, "_ if channels offsets sampler surface list..."];
    "llvm.genx.3d.load" => sample [0, "_ if channels offsets surface list..."];
    "llvm.vc.internal.sample.bti" => sample [1, "if _ channels offsets surface sampler else list..."];
    "llvm.vc.internal.sampler.load.bti" => sample [1, "if _ channels offsets surface else list..."];
    "llvm.genx.sample.unorm" => plain ["sample_unorm", "channels+format sampler surface u v du dv"];
    "llvm.genx.avs" => plain ["avs", "channels sampler surface u v du dv ddu group row format ddv block bypass"];

    "llvm.genx.va.convolve2d" => plain ["va.convolve", "sampler surface u v block+kernel"];
    "llvm.genx.va.erode" => plain ["va.erode", "sampler surface u v block"];
    "llvm.genx.va.dilate" => plain ["va.dilate", "sampler surface u v block"];
    "llvm.genx.va.minmax" => plain ["va.minmax", "surface u v extremes"];
    "llvm.genx.va.minmax.filter" => plain ["va.minmaxfilter", "sampler surface u v format block extremes"];
    "llvm.genx.va.centroid" => plain ["va.centroid", "surface u v height"];
    "llvm.genx.va.bool.centroid" => plain ["va.boolcentroid", "surface u v height width"];
    "llvm.genx.va.1d.convolve.horizontal" => plain ["va_skl_plus.CONV_1D_HORIZONTAL", "sampler surface u v block"];
    "llvm.genx.va.1d.convolve.vertical" => plain ["va_skl_plus.CONV_1D_VERTICAL", "sampler surface u v block"];
    "llvm.genx.va.1pixel.convolve" => plain ["va_skl_plus.CONV_1PIXEL", "sampler surface u v block list"];
    "llvm.genx.va.1pixel.convolve.1x1mode" => one_pixel ["va_skl_plus.CONV_1PIXEL", "sampler surface u v"];
    "llvm.genx.va.flood.fill" => plain ["va_skl_plus.FLOOD_FILL", "neighbours horizontal left right loops"];
    "llvm.genx.va.lbp.creation" => plain ["va_skl_plus.LBP_CREATION", "surface u v pattern"];
    "llvm.genx.va.lbp.correlation" => plain ["va_skl_plus.LBP_CORRELATION", "surface u v disparity"];
    "llvm.genx.va.correlation.search" => plain [
        "va_skl_plus.CORRELATION_SEARCH", "surface u v v_origin u_origin width height search_width search_height"
    ];
    "llvm.genx.va.hdc.convolve2d"
        => plain ["va_skl_plus.HDC_CONVOLVE_2D", "sampler surface u v pixel+kernel target x y"];
    "llvm.genx.va.hdc.minmax.filter"
        => plain ["va_skl_plus.HDC_MIN_MAX_FILTER", "sampler surface u v pixel extremes target x y"];
    "llvm.genx.va.hdc.erode" => plain ["va_skl_plus.HDC_ERODE", "sampler surface u v target x y"];
    "llvm.genx.va.hdc.dilate" => plain ["va_skl_plus.HDC_DILATE", "sampler surface u v target x y"];
    "llvm.genx.va.hdc.lbp.correlation"
        => plain ["va_skl_plus.HDC_LBP_CORRELATION", "surface u v disparity target x y"];
    "llvm.genx.va.hdc.lbp.creation" => plain ["va_skl_plus.HDC_LBP_CREATION", "surface u v pattern target x y"];
    "llvm.genx.va.hdc.1d.convolve.horizontal"
        => plain ["va_skl_plus.HDC_CONVOLVE_1D_H", "sampler surface u v pixel target x y"];
    "llvm.genx.va.hdc.1d.convolve.vertical"
        => plain ["va_skl_plus.HDC_CONVOLVE_1D_V", "sampler surface u v pixel target x y"];
    "llvm.genx.va.hdc.1pixel.convolve"
        => plain ["va_skl_plus.HDC_CONVOLVE_1P", "sampler surface u v pixel offsets target x y"];

    "llvm.genx.raw.send" => send [SEND, "_ if extended descriptor first else"];
    "llvm.genx.raw.send.noresult" => send [SEND, "_ if extended descriptor first"];
    "llvm.genx.raw.sends" => send [SENDS, "_ if function extended descriptor first list else"];
    "llvm.genx.raw.sends.noresult" => send [SENDS, "_ if function extended descriptor first list"];
    "llvm.genx.raw.send2" => sized_send ["_ _ if first_length result_length function extended descriptor first else"];
    "llvm.genx.raw.send2.noresult" => sized_send ["_ _ if first_length function extended descriptor first"];
    "llvm.genx.raw.sends2"
        => sized_send ["_ _ if first_length second_length result_length function extended descriptor first list else"];
    "llvm.genx.raw.sends2.noresult"
        => sized_send ["_ _ if first_length second_length function extended descriptor first list"];
};

type Results<'c> = Result<'c, Vec<Value<'c>>>;

/// By the first argument, whose bit 0 makes a send conditional, and bit 1 the thread's last.
const SEND: &[&str] = &["raw_send", "raw_sendc"];
const SENDS: &[&str] = &["raw_sends", "raw_sendsc", "raw_sends_eot", "raw_sendsc_eot"];

#[rustfmt::skip]
const SAMPLER_OPERATIONS: &[(u32, &str)] = &[
    (0, "sample_3d"), (1, "sample_b"), (2, "sample_l"), (3, "sample_c"), (4, "sample_d"), (5, "sample_b_c"),
    (6, "sample_l_c"), (7, "load_3d"), (9, "lod"), (20, "sample_d_c"), (24, "sample_lz"), (25, "sample_c_lz"),
    (26, "load_lz"), (28, "load_2dms_w"), (29, "load_mcs"),
];

fn plain<'c>(s: &Site<'_, 'c>, opcode: &str, names: &str) -> Results<'c> {
    Call::new(s, opcode, names)?.send()
}

fn one_pixel<'c>(s: &Site<'_, 'c>, opcode: &str, names: &str) -> Results<'c> {
    let mut call = Call::new(s, opcode, names)?;
    call.set("block", 3);
    call.send()
}

fn atomic<'c>(s: &Site<'_, 'c>, names: &str) -> Results<'c> {
    let name = match s.suffix() {
        "imin" => "minsint",
        "imax" => "maxsint",
        name => name,
    };
    let is_named = |op: &&AtomicOp| op.legacy_name().unwrap_or(op.name()) == name;
    let &op = AtomicOp::ALL.iter().find(is_named).expect("each row names an atomic");
    // Only LSC has the float operations.
    let row = [Unit::DataPort, Unit::TypedLsc].into_iter().find_map(|unit| UnitOp::of(unit, UnitAction::Atomic(op)));
    plain(s, &row.expect("LSC has every atomic").name, names)
}

fn simple_sample<'c>(s: &Site<'_, 'c>, opcode: &str, names: &str) -> Results<'c> {
    let mut call = Call::new(s, opcode, names)?;
    let lanes = call.list[0].shape().lanes;
    s.require(matches!(lanes, 8 | 16), format_args!("the coordinates must have 8 or 16 lanes, not {lanes}"))?;
    call.set_input("offsets", s.b.int(Element::I16.scalar(), 0));
    call.send()
}

/// Argument number `operation` has the operation in five bits, then a bit each for the null mask and for CPS.
fn sample<'c>(s: &Site<'_, 'c>, operation: usize, names: &str) -> Results<'c> {
    let (number, is_load) = (unsigned(s, operation)?, !names.contains("sampler"));
    let known = SAMPLER_OPERATIONS.iter().find(|row| row.0 == number & !0x60 && row.1.starts_with("load") == is_load);
    let unknown = || s.unsupported(format_args!("sampler operation {number} is not supported"));
    let mut call = Call::new(s, known.ok_or_else(unknown)?.1, names)?;
    call.set("null_mask", number >> 5 & 1);
    call.set("cps", number >> 6 & 1);
    s.require(call.field("cps") == number >> 6, "this sampler operation has no coarse pixel shading")?;

    // Front ends give each parameter the type that suits them, and fill the unused ones with zeros of any width.
    let first = call.list[0].shape();
    let elements = if is_load { [Element::I32, Element::I16] } else { [Element::F32, Element::F16] };
    let shape = first.with_element(elements[usize::from(first.element.bytes() == 2)]);
    for parameter in &mut call.list {
        if parameter.is_undef() || parameter.splat_bits() == Some(0) {
            *parameter = s.b.int(shape, 0);
        } else if parameter.shape().element.bytes() == shape.element.bytes() {
            *parameter = s.b.bitcast(*parameter, shape.element);
        }
    }
    call.send()
}

/// A send with as many lanes as its predicate, or 16, and lengths that follow from its operands.
fn send<'c>(s: &Site<'_, 'c>, opcodes: &[&str], names: &str) -> Results<'c> {
    let mut call = Call::new(s, s.choice(0, "modifier", 0, opcodes)?, names)?;
    call.lanes = call.mask.map(|mask| mask.shape().lanes).map(|lanes| if lanes == 1 { 16 } else { lanes });
    call.send()
}

/// A send that states its lanes and its lengths.
fn sized_send<'c>(s: &Site<'_, 'c>, names: &str) -> Results<'c> {
    let mut call = Call::new(s, s.choice(0, "modifier", 0, SENDS)?, names)?;
    // The upper bits choose part of the execution mask, which no instruction of ours obeys.
    let lanes = 1 << (unsigned(s, 1)? & 0xf);
    s.require(lanes <= 32, format_args!("an execution size is at most 32, not {lanes}"))?;
    call.lanes = Some(lanes);
    call.mask = call.mask.filter(|mask| mask.splat_bits() != Some(1));
    call.mask = call.mask.map(|mask| if mask.shape().lanes > lanes { s.b.slice(mask, 0, lanes) } else { mask });
    if call.field("second_length") == 0 {
        call.list.clear();
    }
    call.send()
}
