#!/usr/bin/env python3
"""Writes launch.json and the .npy files of every kernel folder beside this script.

Each function states one kernel's algorithm in numpy, independently of its source.
"""

import math
import zlib
from collections.abc import Mapping
from dataclasses import replace

import algorithm_launches  # noqa: F401 (it adds to KERNELS)
import held_out_launches  # noqa: F401 (it adds to KERNELS)
import ml_dtypes
import numpy as np
import opencl_launches  # noqa: F401 (it adds to KERNELS)
from launches import KERNELS, WIDE_DEVICES, Launch, Output, Rng, f32, f64, kernel, write


def rotate_left(words: np.ndarray, count: int) -> np.ndarray:
    return np.asarray(words << np.uint64(count) | words >> np.uint64(-count % 64))


@kernel
def saxpy(rng: Rng) -> Launch:
    n = 29 * 64
    x, y = f32(rng.normal(size=(2, n)))
    result = Output(f32(2.5 * f64(x) + y), 1e-6, 1e-6, before=y)
    return Launch("plain", (2, 1, 1), (2, 1, 1), {"x": x, "y": result, "a": 2.5, "n": n})


@kernel
def gelu_tail(rng: Rng) -> Launch:
    n = 11 * 45 + 19
    x, bias = f32(rng.uniform(-4, 4, n)), f32(rng.uniform(-1, 1, 45))
    v = f64(x) + np.resize(bias, n)
    y = np.full(12 * 45, 77.0)  # what lies past the tail must stay untouched
    y[:n] = 0.5 * v * (1 + np.tanh(math.sqrt(2 / math.pi) * (v + 0.044715 * v**3)))
    return Launch("plain", (3, 1, 1), (4, 1, 1), {"x": x, "bias": bias, "y": Output(f32(y), 1e-4, 1e-5), "n": n})


@kernel
def layernorm(rng: Rng) -> Launch:
    x = rng.normal(rng.uniform(-1, 1, (6, 1)), rng.uniform(1, 3, (6, 1)), (6, 512)).astype(np.float16)
    gamma, beta = rng.normal(size=(2, 512)).astype(np.float16)
    centred = f64(x) - f64(x).mean(axis=1, keepdims=True)
    y = centred / np.sqrt(centred.var(axis=1, keepdims=True) + 0.001) * gamma + beta
    result = Output(y.astype(np.float16), 2e-3, 1e-4)
    return Launch("plain", (6, 1, 1), (4, 1, 1), {"x": x, "gamma": gamma, "beta": beta, "y": result, "eps": 0.001})


@kernel
def prefix_scan(rng: Rng) -> Launch:
    src = rng.integers(-100_000, 100_000, (4, 512), np.int32)
    dst = Output(np.cumsum(src, axis=1, dtype=np.int32))
    return Launch("plain", (2, 1, 1), (2, 1, 1), {"src": src, "dst": dst, "columns": 512})


@kernel
def transpose_slm(rng: Rng) -> Launch:
    src = f32(rng.normal(size=(64, 96)))
    return Launch("plain", (3, 2, 1), (1, 4, 1), {"src": src, "dst": Output(src.T), "rows": 64, "columns": 96})


@kernel
def nbody(rng: Rng) -> Launch:
    position, mass = f32(rng.uniform(-1, 1, (3, 128))), f32(rng.uniform(0.1, 1, 128))
    towards = f64(position)[:, None, :] - position[:, :, None]
    accel = (towards * mass / ((towards**2).sum(axis=0) + 0.0625) ** 1.5).sum(axis=2)
    args = {"bodies": np.vstack([position, mass]), "accel": Output(f32(accel), 1e-4, 2e-4)}
    return Launch("plain", (2, 1, 1), (2, 1, 1), {**args, "n": 128, "softening": 0.0625})


@kernel
def black_scholes(rng: Rng) -> Launch:
    spot, strike = f32(rng.uniform(20, 60, (2, 256)))
    years, rate, sigma = f32(rng.uniform(0.25, 5, 256)), 0.03, 0.3
    cdf = np.vectorize(lambda d: 0.5 * math.erfc(-d / math.sqrt(2)))
    spread = sigma * np.sqrt(f64(years))
    d1 = (np.log(f64(spot) / strike) + (rate + sigma**2 / 2) * f64(years)) / spread
    d2 = d1 - spread
    discounted = strike * np.exp(-rate * f64(years))
    call = Output(f32(spot * cdf(d1) - discounted * cdf(d2)), 1e-4, 2e-4)
    put = Output(f32(discounted * cdf(-d2) - spot * cdf(-d1)), 1e-4, 2e-4)
    args = {"spot": spot, "strike": strike, "years": years, "call": call, "put": put}
    return Launch("plain", (4, 1, 1), (2, 1, 1), {**args, "rate": rate, "sigma": sigma})


@kernel
def hash64(rng: Rng) -> Launch:
    keys = rng.integers(0, 2**64, (12, 96), np.uint64)
    first, second = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
    h = np.full(96, 0x9E3779B97F4A7C15 ^ len(keys), np.uint64)
    for word in keys:
        h = rotate_left(h ^ rotate_left(word * first, 31), 27) * np.uint64(5) + np.uint64(0x52DCE729)
    h = (h ^ h >> np.uint64(30)) * first
    h = (h ^ h >> np.uint64(27)) * second
    h ^= h >> np.uint64(31)
    buckets = (h >> np.uint64(32)).astype(np.uint32) % np.uint32(100_003)
    args = {"keys": keys, "hashes": Output(h), "buckets": Output(buckets)}
    return Launch("plain", (3, 1, 1), (2, 1, 1), {**args, "n": 96, "words": 12, "bucket_count": 100_003})


@kernel
def spmv_sell(rng: Rng) -> Launch:
    matrix = rng.normal(size=(96, 200)) * (rng.random((96, 200)) < 0.06)
    matrix[32:48] = 0  # an empty slice
    x = rng.normal(size=200)
    starts, columns, values = [0], [], []
    for rows in matrix.reshape(6, 16, 200):
        used = [np.flatnonzero(row) for row in rows]
        for step in range(max(map(len, used))):
            for row, where in zip(rows, used, strict=True):
                columns.append(where[step] if step < len(where) else -1)
                values.append(row[where[step]] if step < len(where) else 9.0)
        starts.append(len(columns))
    args = {"starts": np.array(starts, np.int32), "columns": np.array(columns, np.int32), "values": np.array(values)}
    return Launch("plain", (3, 1, 1), (2, 1, 1), {**args, "x": x, "y": Output(matrix @ x, 1e-12, 1e-12)}, WIDE_DEVICES)


@kernel
def edit_distance(rng: Rng) -> Launch:
    pattern = rng.integers(97, 101, 14, np.int32)
    words = rng.integers(97, 101, (4, 17, 16), np.uint8)  # [thread][letter][lane]

    def levenshtein(a: np.ndarray, b: np.ndarray) -> int:
        table = np.add.outer(np.arange(len(a) + 1), np.arange(len(b) + 1))
        for i, j in np.ndindex(len(a), len(b)):
            table[i + 1, j + 1] = min(table[i, j] + (a[i] != b[j]), table[i, j + 1] + 1, table[i + 1, j] + 1)
        return int(table[-1, -1])

    distance = np.array([levenshtein(word, pattern) for block in words for word in block.T], np.uint16)
    args = {"words": words, "pattern": pattern, "distance": Output(distance)}
    return Launch("plain", (2, 1, 1), (2, 1, 1), {**args, "word_length": 17, "pattern_length": 14})


@kernel
def softmax(rng: Rng) -> Launch:
    x = f32(rng.normal(rng.uniform(-400, 400, (8, 1)), 4, (8, 256)))
    e = np.exp(0.5 * f64(x))
    y = Output(f32(e / e.sum(axis=1, keepdims=True)), 1e-4, 1e-9)
    return Launch("tuned", (2, 1, 1), (4, 1, 1), {"x": x, "y": y, "scale": 0.5})


@kernel
def histogram(rng: Rng) -> Launch:
    pixels = rng.normal(140, 50, 125 * 64).clip(0, 255).astype(np.uint8)
    before = rng.integers(0, 10, 256, np.int32)
    bins = Output(before + np.bincount(pixels, minlength=256).astype(np.int32), before=before)
    return Launch("tuned", (2, 1, 1), (4, 1, 1), {"pixels": pixels, "bins": bins, "n": len(pixels)})


@kernel
def bitonic_sort(rng: Rng) -> Launch:
    keys = rng.integers(0, 2**32, (8, 64), np.uint32)
    keys[0] %= 10  # ties
    return Launch("tuned", (4, 1, 1), (2, 1, 1), {"keys": Output(np.sort(keys), before=keys)})


@kernel
def sobel3x3(rng: Rng) -> Launch:
    src = rng.integers(80, 200, (26, 128), np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(src[:, :98].astype(int), (3, 3))
    weights = np.outer([1, 2, 1], [-1, 0, 1])
    strength = sum(abs((windows * w).sum(axis=(2, 3))) for w in (weights, weights.T))
    dst = Output(np.minimum(strength, 255).astype(np.uint8))
    return Launch("tuned", (3, 3, 1), (1, 1, 1), {"src": src, "dst": dst, "src_pitch": 128, "dst_pitch": 96})


@kernel
def rgb_to_nv12(rng: Rng) -> Launch:
    rgb = rng.integers(0, 256, (8, 128, 4), np.uint8)
    rgb[:2, :2, :3], rgb[:2, 2:4, :3] = (0, 0, 255), (255, 0, 0)  # these saturate U and V
    colour = rgb[..., :3].astype(int)
    luma = (colour @ [77, 150, 29] + 128) // 256
    quads = colour.reshape(4, 2, 64, 2, 3).sum(axis=(1, 3))
    chroma = (quads @ np.array([[-43, -85, 128], [128, -107, -21]]).T + 512) // 1024 + 128
    planes = {"luma": Output(luma.astype(np.uint8)), "chroma": Output(chroma.clip(0, 255).astype(np.uint8))}
    return Launch("tuned", (2, 4, 1), (1, 1, 1), {"rgb": rgb, **planes, "width": 128})


@kernel
def sgemm(rng: Rng) -> Launch:
    a, b = f32(rng.normal(size=(32, 128))), f32(rng.normal(size=(128, 64)))
    c = Output(f32(f64(a) @ b), 1e-5, 1e-4)
    return Launch("tuned", (2, 2, 1), (1, 1, 1), {"a": a, "b": b, "c": c, "n": 64, "depth": 128})


@kernel
def gemm_bf16_dpas(rng: Rng) -> Launch:
    a = rng.normal(size=(64, 128)).astype(ml_dtypes.bfloat16)
    b = rng.normal(size=(128, 96)).astype(ml_dtypes.bfloat16)
    args = {"a": a.view(np.uint16), "b": b.view(np.uint16), "c": Output(f32(f64(a) @ f64(b)), 1e-4, 1e-3)}
    return Launch("tuned", (3, 1, 1), (1, 2, 1), {**args, "m": 64, "n": 96, "depth": 128}, WIDE_DEVICES)


@kernel
def mandelbrot(rng: Rng) -> Launch:
    left, top, step, limit = -2.0, -1.125, 0.046875, 48

    def fma(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
        return f32(f64(a) * f64(b) + f64(c))

    cr, ci = np.meshgrid(f32(left + step * np.arange(64)), f32(top + step * np.arange(24)))
    zr, zi, counts = cr, ci, np.zeros(cr.shape, np.int32)
    for _ in range(limit):
        inside = fma(zr, zr, zi * zi) <= 4
        counts += inside
        zr, zi = np.where(inside, [fma(zr, zr, fma(-zi, zi, cr)), fma(2 * zr, zi, ci)], [zr, zi])
    args = {"counts": Output(counts), "left": left, "top": top, "step": step, "width": 64, "limit": limit}
    return Launch("tuned", (2, 24, 1), (1, 1, 1), args)


@kernel
def dequant_int4(rng: Rng) -> Launch:
    q, zeros = rng.integers(0, 16, (64, 32), np.uint8), rng.integers(0, 16, (64, 1), np.uint8)
    scales = rng.uniform(0.01, 0.2, (64, 1)).astype(np.float16)
    weights = Output(((f64(q) - zeros) * scales).astype(np.float16), 1e-3)
    args = {"packed": q[:, 0::2] | q[:, 1::2] << 4, "scales": scales, "zeros": zeros, "weights": weights}
    return Launch("tuned", (2, 1, 1), (4, 1, 1), args)


@kernel
def fft24(rng: Rng) -> Launch:
    src = f32(rng.normal(size=(4, 24, 2, 32)))
    spectrum = np.fft.fft(f64(src[:, :, 0]) + 1j * f64(src[:, :, 1]), axis=1)
    dst = Output(f32(np.stack([spectrum.real, spectrum.imag], axis=2)), 1e-5, 2e-5)
    return Launch("tuned", (2, 1, 1), (2, 1, 1), {"src": src, "dst": dst})


@kernel
def esimd_fir(rng: Rng) -> Launch:
    x, taps = f32(rng.normal(size=4 * 256 + 32)), f32(rng.normal(size=32))
    y = np.correlate(f64(x), f64(taps))[: 4 * 256]
    return Launch("esimd", (2, 1, 1), (2, 1, 1), {"x": x, "taps": taps, "y": Output(f32(y), 1e-5, 1e-5)})


@kernel
def esimd_sgemm(rng: Rng) -> Launch:
    a, b = f32(rng.normal(size=(32, 32))), f32(rng.normal(size=(32, 128)))
    args = {"a": a, "b": b, "c": Output(f32(f64(a) @ f64(b)), 1e-5, 1e-5), "depth": 32}
    return Launch("esimd", (2, 1, 1), (2, 1, 1), args, WIDE_DEVICES)


@kernel
def esimd_median(rng: Rng) -> Launch:
    source = rng.integers(0, 1 << 16, (4 + 4, 80), np.uint16)
    medians = np.median(np.lib.stride_tricks.sliding_window_view(source, (5, 5)), axis=(2, 3))[:, :64]
    return Launch("esimd", (2, 1, 1), (2, 1, 1), {"source": source, "medians": Output(medians.astype(np.uint16))})


@kernel
def esimd_cholesky(rng: Rng) -> Launch:
    halves = rng.normal(size=(2, 16, 12, 12))
    matrices = f32(halves @ halves.swapaxes(2, 3) + 12 * np.eye(12))
    rows, columns = np.tril_indices(12)
    before, after = (each[:, :, rows, columns].swapaxes(1, 2) for each in (matrices, np.linalg.cholesky(f64(matrices))))
    result = Output(f32(after), 1e-4, 1e-5, before=before)
    return Launch("esimd", (1, 1, 1), (2, 1, 1), {"matrices": result}, WIDE_DEVICES)


def halves(rng: Rng, *shape: int) -> np.ndarray:
    return rng.uniform(-1, 1, shape).astype(np.float16)


def tile_product(rng: Rng, b: Mapping[str, np.ndarray], weights: np.ndarray, rows: int = 128) -> Launch:
    """C += A B, with a subgroup for each 32 x 32 results. The arguments `b` stand for the `weights`."""
    inner, columns = weights.shape
    a, c = halves(rng, rows, inner), f32(rng.uniform(-1, 1, (rows, columns)))
    result = Output(f32(c + f64(a) @ f64(weights)), 1e-4, 1e-3, before=c)
    return Launch(
        "tile", (2, 4, 1), (1, 1, 1), {"a": a, **b, "c": result, "inner": inner}, WIDE_DEVICES, fewer_rounds=128
    )


@kernel
def tile_transfers(rng: Rng) -> Launch:
    b = halves(rng, 256, 64)
    return tile_product(rng, {"b": b}, b)


@kernel
def tile_gemm_f16(rng: Rng) -> Launch:
    return replace(tile_transfers(rng), groups=(1, 1, 1), threads=(8, 1, 1))


@kernel
def tile_ragged(rng: Rng) -> Launch:
    b = halves(rng, 248, 56)
    return tile_product(rng, {"b": b}, b, 120)


@kernel
def tile_gemm_i8(rng: Rng) -> Launch:
    a, b, c = (rng.integers(-128, 128, shape) for shape in ((128, 256), (256, 64), (128, 64)))
    result = Output((c + a @ b).astype(np.int32), before=c.astype(np.int32))
    args = {"a": a.astype(np.int8), "b": b.astype(np.int8), "c": result, "inner": 256}
    return Launch("tile", (1, 1, 1), (8, 1, 1), args, WIDE_DEVICES, fewer_rounds=128)


@kernel
def tile_gemm_fp8(rng: Rng) -> Launch:
    b = rng.uniform(-1, 1, (256, 64)).astype(ml_dtypes.float8_e5m2)
    return tile_product(rng, {"b": b.view(np.uint8)}, b)


@kernel
def tile_gemm_w4a16(rng: Rng) -> Launch:
    fields, scales = rng.integers(-8, 8, (32, 8, 64)), halves(rng, 8, 64)
    packed = ((fields & 15) << 4 * np.arange(8)[:, None]).sum(1).astype(np.uint32)
    weights = fields.reshape(256, 64).astype(np.float16) * scales.repeat(32, 0)
    return tile_product(rng, {"b": packed, "scales": scales}, weights)


def row_softmax(x: np.ndarray) -> np.ndarray:
    weights = np.exp(x - x.max(1, keepdims=True))
    return np.asarray(weights / weights.sum(1, keepdims=True))


def tile_attention(rng: Rng, head: int, queries: int) -> Launch:
    q, k, v = halves(rng, 8 * queries, head), halves(rng, 128, head), halves(rng, 128, head)
    out = Output(f32(row_softmax(f64(q) @ f64(k).T / math.sqrt(head)) @ f64(v)), 1e-3, 1e-3)
    return Launch("tile", (8, 1, 1), (1, 1, 1), {"q": q, "k": k, "v": v, "out": out, "keys": 128}, WIDE_DEVICES, 256)


@kernel
def tile_attention_64(rng: Rng) -> Launch:
    return tile_attention(rng, 64, 16)


@kernel
def tile_attention_128(rng: Rng) -> Launch:
    return tile_attention(rng, 128, 16)


@kernel
def tile_softmax(rng: Rng) -> Launch:
    x = f32(rng.normal(size=(64, 256)))
    args = {"x": x, "y": Output(f32(row_softmax(f64(x))), 1e-4, 1e-7), "columns": 256}
    return Launch("tile", (8, 1, 1), (1, 1, 1), args, WIDE_DEVICES)


@kernel
def tile_layernorm(rng: Rng) -> Launch:
    x, gamma = f32(rng.normal(size=(64, 256))), f32(rng.normal(size=(1, 256)))
    y = (f64(x) - f64(x).mean(1, keepdims=True)) / np.sqrt(f64(x).var(1, keepdims=True) + 1e-5) * gamma
    args = {"x": x, "gamma": gamma, "y": Output(f32(y), 1e-4, 1e-4), "columns": 256}
    return Launch("tile", (8, 1, 1), (1, 1, 1), args, WIDE_DEVICES)


@kernel
def tile_conv3x3(rng: Rng) -> Launch:
    image, filters = halves(rng, 10, 34, 64), halves(rng, 3, 3, 64, 32)
    out = sum(f64(image[y : y + 8, x : x + 32]) @ f64(filters[y, x]) for y in range(3) for x in range(3))
    args = {"image": image.reshape(340, 64), "filters": filters.reshape(576, 32)}
    rest = {"out": Output(f32(np.reshape(out, (256, 32))), 1e-4, 1e-3), "channels": 64}
    return Launch("tile", (8, 1, 1), (1, 1, 1), {**args, **rest}, WIDE_DEVICES)


if __name__ == "__main__":
    for describe in KERNELS:
        seed = zlib.crc32(describe.__name__.encode())
        write(describe.__name__, describe(np.random.default_rng(seed)))
