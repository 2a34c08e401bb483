"""Runs each function of the tables on all pairs of some values, in the current folder."""

import itertools
import subprocess
from pathlib import Path

import numpy as np

FLOATS = [-300.5, -2.5, -1.0, -0.375, 0.0, 0.25, 0.5, 1.5, 2.0, 3.0, 1000.75]
OF_FLOATS = {
    "sinpi(x)": lambda x, y: np.sin(np.pi * x),
    "cospi(x)": lambda x, y: np.cos(np.pi * x),
    "atan2pi(x, y)": lambda x, y: np.arctan2(x, y) / np.pi,
    "fmod(x, y)": np.fmod,
    "remainder(x, y)": lambda x, y: x - np.rint(x / y) * y,
    "pown(x, (int)y % 4)": lambda x, y: x ** np.fmod(np.trunc(y), 4),
    "maxmag(x, y)": lambda x, y: np.where(abs(x) > abs(y), x, y),
    "minmag(x, y)": lambda x, y: np.where(abs(x) < abs(y), x, y),
    "clamp(x, -1.f, 2.f)": lambda x, y: np.clip(x, -1, 2),
    "degrees(x) + radians(y)": lambda x, y: np.degrees(x) + np.radians(y),
    "mix(x, y, .25f)": lambda x, y: x + (y - x) / 4,
    "step(x, y)": lambda x, y: y >= x,
    "smoothstep(0.f, 2.f, x)": lambda x, y: (t := np.clip(x / 2, 0, 1)) * t * (3 - 2 * t),
    "fdim(x, y)": lambda x, y: np.maximum(x - y, 0),
    "sign(x)": lambda x, y: np.sign(x),
    "as_int(nextafter(x, y)) & 255": lambda x, y: np.nextafter(np.float32(x), np.float32(y)).view("i4") & 255,
    "ldexp(x, (int)y % 8)": lambda x, y: x * 2 ** np.fmod(np.trunc(y), 8),
    "(f = frexp(x, &n), f + n)": lambda x, y: sum(np.frexp(x)),
    "modf(x, &f)": lambda x, y: np.modf(x)[0],
    "(fract(x, &f), f)": lambda x, y: np.floor(x),
    "fract(x, &f)": lambda x, y: x - np.floor(x),
    "hypot(x, y)": np.hypot,
    "dot((float2)(x, y), (float2)(y, 3))": lambda x, y: x * y + 3 * y,
    "distance((float2)(x, 1), (float2)(y, 3))": lambda x, y: np.hypot(x - y, 2),
    "cross((float3)(x, y, 1), (float3)(2, 3, y)).x": lambda x, y: y * y - 3,
    "isless(x, y) + 2 * signbit(x) + 4 * isnormal(y)": lambda x, y: 1 * (x < y) + 2 * (x < 0) + 4 * (y != 0),
    "isgreater((float2)(x), (float2)(y)).y": lambda x, y: -1 * (x > y),
    "select((float2)(x), (float2)(y), (int2)(1, (int)x)).y": lambda x, y: np.where(x <= -1, y, x),
    "shuffle((float2)(x, y), (uint2)((int)x, 0)).x": lambda x, y: np.where(np.trunc(x) % 2, y, x),
    "convert_int_rte(x)": lambda x, y: np.rint(x),
    "convert_int_rtn(x)": lambda x, y: np.floor(x),
    "convert_char_sat_rtp(x)": lambda x, y: np.clip(np.ceil(x), -128, 127),
    "convert_uchar_sat(x)": lambda x, y: np.clip(np.trunc(x), 0, 255),
    "(vstore_half(x, 0, (half *)&n), vload_half(0, (half *)&n))": lambda x, y: np.float16(x),
}


def of_integers(dtype):
    limits = np.iinfo(dtype)
    bits, ones = limits.bits, 2**limits.bits - 1

    def clip(value, low=limits.min, high=limits.max):
        return min(max(value, low), high)

    return {
        "abs(x)": lambda x, y: abs(x),
        "abs_diff(x, y)": lambda x, y: abs(x - y),
        "add_sat(x, y)": lambda x, y: clip(x + y),
        "sub_sat(x, y)": lambda x, y: clip(x - y),
        "mad_sat(x, y, y)": lambda x, y: clip(x * y + y),
        "hadd(x, y)": lambda x, y: (x + y) >> 1,
        "rhadd(x, y)": lambda x, y: (x + y + 1) >> 1,
        "mad_hi(x, y, x)": lambda x, y: (x * y >> bits) + x,
        "clamp(x, (T)2, (T)100)": lambda x, y: clip(x, 2, 100),
        "rotate(x, y)": lambda x, y: x << y % bits | (x & ones) >> bits - y % bits,
        "clz(x)": lambda x, y: bits - (x & ones).bit_length(),
        "popcount(x)": lambda x, y: (x & ones).bit_count(),
        "bitselect(x, y, (T)0x3c)": lambda x, y: x & ~0x3C | y & 0x3C,
        "convert_char_sat(x)": lambda x, y: clip(x, -128, 127),
        "convert_ushort_sat(x)": lambda x, y: clip(x, 0, 65535),
    }


def run(name, dtype, expressions, pairs):
    """A row of results for each pair."""
    stores = "".join(f"*out++ = {expression};\n" for expression in expressions)
    Path("k.cl").write_text(
        f"""typedef {name} T;
        kernel void k(global T *in, global T *out) {{
          size_t at = get_global_id(0); T x = in[2 * at], y = in[2 * at + 1]; float f; int n;
          out += at * {len(expressions)};\n{stores} }}"""
    )
    np.save("in.npy", np.array(pairs, dtype))
    np.save("out.npy", np.zeros((len(pairs), len(expressions)), dtype))
    for command in [
        "ocloc -q -file k.cl -device pvc -spv_only -output k -output_no_suffix",
        f"genx-run k.spv --device pvc --strict --groups {len(pairs)} --arg in.npy --arg out.npy --out 1=out.npy",
    ]:
        subprocess.run(command.split(), check=True)
    return np.load("out.npy")


pairs = list(itertools.product(FLOATS, FLOATS))
for found, (expression, function) in zip(run("float", "f4", OF_FLOATS, pairs).T, OF_FLOATS.items(), strict=True):
    with np.errstate(all="ignore"):
        expected = function(*np.array(pairs).T).astype("f8")
    np.testing.assert_allclose(found, expected, rtol=2e-6, atol=1e-7, err_msg=expression)

for name, dtype in [("char", "i1"), ("ushort", "u2"), ("int", "i4"), ("uint", "u4"), ("long", "i8"), ("ulong", "u8")]:
    limits, table = np.iinfo(dtype), of_integers(dtype)
    values = {
        limits.min,
        limits.min + 1,
        limits.min // 3,
        max(limits.min, -1),
        0,
        1,
        5,
        120,
        limits.max // 3,
        limits.max,
    }
    pairs = list(itertools.product(values, values))
    for row, (x, y) in zip(run(name, dtype, table, pairs), pairs, strict=True):
        for found, (expression, function) in zip(row, table.items(), strict=True):
            assert (int(found) - function(x, y)) % 2**limits.bits == 0, f"{name} {expression} of {x}, {y} is {found}"
