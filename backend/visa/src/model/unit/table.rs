//! The instructions, each as its text. `template.rs` explains the braces.

use std::sync::LazyLock;

use super::{Unit, Unit::*, UnitAction, UnitAction::*, UnitOp};
use crate::AtomicOp;

pub(super) static OPS: LazyLock<Vec<UnitOp>> = LazyLock::new(|| {
    let plain = ROWS.iter().map(|&(unit, action, text)| UnitOp::new(unit, action, text));
    let atomics = AtomicOp::ALL.iter().flat_map(|&op| legacy_atomic(op).into_iter().chain([lsc_atomic(op)]));
    let families = FAMILIES.iter().flat_map(|&(unit, action, names, rest)| {
        names.split_whitespace().map(move |name| UnitOp::new(unit, action, &format!("{name}{rest}")))
    });
    let analytics = ANALYTICS.iter().map(|text| UnitOp::new(Video, Filter, &expand(text)));
    plain.chain(atomics).chain(families).chain(analytics).collect()
});

#[rustfmt::skip]
const ROWS: &[(Unit, UnitAction, &str)] = &[
    (DataPort, LoadBlock, "media_ld.{field:read_field} ({width:64},{height:64}) {surface} {plane:3} {x:ud} {y:ud} {result}"),
    (DataPort, StoreBlock,
        "media_st.{field:written_field} ({width:64},{height:64}) {surface} {plane:3} {x:ud} {y:ud} {data:payload}"),
    (DataPort, Load, "gather4_typed.{channels} {lanes} {surface} {coordinates} {result}"),
    (DataPort, Store, "scatter4_typed.{channels} {lanes} {surface} {coordinates} {data:payload}"),
    (TypedLsc, LoadBlock,
        "lsc_load_block2d.tgm{l1:cache}{l3:cache} {result}:{width:64}x{height:64} \
         {binding}({surface:bare})[{x:bare},{y:bare}]"),
    (TypedLsc, StoreBlock,
        "lsc_store_block2d.tgm{l1:cache}{l3:cache} {binding}({surface:bare})[{x:bare},{y:bare}] \
         {data:payload}:{width:64}x{height:64}"),
    (TypedLsc, Load,
        "lsc_load_quad.tgm{l1:cache}{l3:cache} {lanes} {result}:d32.{channels:xyzw} \
         {binding}({surface:bare})[{lsc_coordinates}]:a32"),
    (TypedLsc, Store,
        "lsc_store_quad.tgm{l1:cache}{l3:cache} {lanes} {binding}({surface:bare})[{lsc_coordinates}]:a32 \
         {data:payload}:d32.{channels:xyzw}"),
    (TypedLsc, Fence, "lsc_fence.tgm.{flush}.{scope}"),
    (MediaSampler, Filter,
        "sample_unorm.{channels}.{format:unorm_format} {sampler} {surface} {u:f} {v:f} {du:f} {dv:f} {result}"),
    (Video, Filter,
        "avs.{channels} {surface} {sampler} {u:f} {v:f} {du:f} {dv:f} {ddu:f} {group:ud} {row:ud} {format:avs_format} \
         {ddv:f} {block:avs_block} {bypass:ub} {result}"),
];

/// Mnemonics, and the text that follows each.
#[rustfmt::skip]
const FAMILIES: &[(Unit, UnitAction, &str, &str)] = &[
    (Sampler, Sample, "sample_3d sample_b sample_c sample_b_c lod",
        "{null_mask}{cps}.{channels} {lanes} {offsets:uw} {sampler} {surface} {result} {parameters}"),
    (Sampler, Sample, "sample_l sample_d sample_l_c sample_d_c sample_lz sample_c_lz",
        "{null_mask}.{channels} {lanes} {offsets:uw} {sampler} {surface} {result} {parameters}"),
    (Sampler, Sample, "load_3d load_lz load_2dms_w load_mcs",
        "{null_mask}.{channels} {lanes} {offsets:uw} {surface} {result} {parameters}"),
    (Any, Send, "raw_send raw_sendc",
        " {lanes} {extended:hex} {first_length:15} {result_length:31} {descriptor:ud} {first:payload} {result}"),
    (Any, Send, "raw_sends raw_sends_eot raw_sendsc raw_sendsc_eot",
        ".{function:15}.{first_length:15}.{second_length:31}.{result_length:31} {lanes} {extended:ud} {descriptor:ud} \
         {first:payload} {second:optional} {result}"),
];

/// The video analytics, with the abbreviations of [`expand`]. Those named `HDC` write to a surface.
const ANALYTICS: &[&str] = &[
    "va.convolve SAMPLED {block:convolve_block} {kernel} {result}",
    "va.erode SAMPLED {block:erode_block} {result}",
    "va.dilate SAMPLED {block:erode_block} {result}",
    "va.minmax PLACE {extremes:ud} {result}",
    "va.minmaxfilter SAMPLED {format:avs_format} {block:filter_block} {extremes:ud} {result}",
    "va.centroid PLACE {height:ub} {result}",
    "va.boolcentroid PLACE {height:ub} {width:ub} {result}",
    "va_skl_plus.CONV_1D_HORIZONTAL SAMPLED {block:line_block} {result}",
    "va_skl_plus.CONV_1D_VERTICAL SAMPLED {block:line_block} {result}",
    "va_skl_plus.CONV_1PIXEL SAMPLED {block:line_block} {offsets:optional} {result}",
    "va_skl_plus.FLOOD_FILL {neighbours} {horizontal:payload} {left:uw} {right:uw} {loops:uw} {result}",
    "va_skl_plus.LBP_CREATION PLACE {pattern} {result}",
    "va_skl_plus.LBP_CORRELATION PLACE {disparity:w} {result}",
    "va_skl_plus.CORRELATION_SEARCH PLACE {v_origin:f} {u_origin:f} {width:ub} {height:ub} {search_width:ub} \
     {search_height:ub} {result}",
    "va_skl_plus.HDC_CONVOLVE_2D SAMPLED {pixel} {kernel} TARGET",
    "va_skl_plus.HDC_MIN_MAX_FILTER SAMPLED {pixel} {extremes} TARGET",
    "va_skl_plus.HDC_ERODE SAMPLED TARGET",
    "va_skl_plus.HDC_DILATE SAMPLED TARGET",
    "va_skl_plus.HDC_LBP_CORRELATION PLACE {disparity:w} TARGET",
    "va_skl_plus.HDC_LBP_CREATION PLACE {pattern} TARGET",
    "va_skl_plus.HDC_CONVOLVE_1D_H SAMPLED {pixel} TARGET",
    "va_skl_plus.HDC_CONVOLVE_1D_V SAMPLED {pixel} TARGET",
    "va_skl_plus.HDC_CONVOLVE_1P SAMPLED {pixel} {offsets:payload} TARGET",
];

fn expand(text: &str) -> String {
    (text.replace("SAMPLED", "{surface} {sampler} {u:f} {v:f}"))
        .replace("PLACE", "{surface} {u:f} {v:f}")
        .replace("TARGET", "{target:surface} {x:uw} {y:uw}")
}

/// The finalizers read the float operations too, but encode them as integer ones.
fn legacy_atomic(op: AtomicOp) -> Option<UnitOp> {
    let name = op.legacy_name().filter(|_| !op.is_float())?;
    let sources = ["%null.0 %null.0", "{value:payload} %null.0", "{value:payload} {expected:payload}"][op.inputs()];
    let text = format!("typed_atomic.{name} {{lanes}} {{surface}} {{coordinates}} {sources} {{result}}");
    Some(UnitOp::new(DataPort, Atomic(op), &text))
}

fn lsc_atomic(op: AtomicOp) -> UnitOp {
    let sources = ["%null %null", "{value:payload} %null", "{expected:payload} {value:payload}"][op.inputs()];
    let rest = "{l1:cache}{l3:cache} {lanes} {result}:d32 {binding}({surface:bare})[{lsc_coordinates}]:a32";
    UnitOp::new(TypedLsc, Atomic(op), &format!("lsc_atomic_{op}.tgm{rest} {sources}"))
}
