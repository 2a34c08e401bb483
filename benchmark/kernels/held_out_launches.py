"""The algorithms of the kernels that are set aside from tuning.

Each has a partner of the same kind in algorithm_launches.py. A coin decided which of the two is here.
"""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import wraps

import numpy as np
from algorithm_launches import four_threads, interleave, starts_of
from launches import Launch, Output, Rng, f32, f64, kernel
from opencl_launches import along_x, i32


def held_out(describe: Callable[[Rng], Launch]) -> Callable[[Rng], Launch]:
    return kernel(wraps(describe)(lambda rng: replace(describe(rng), held_out=True)))


@held_out
def esimd_chacha(rng: Rng) -> Launch:
    blocks, rounds = 192, 20
    setup = np.frombuffer(b"expand 32-byte k" + rng.bytes(32) + b"\1\0\0\0" + rng.bytes(12), np.uint32)
    text = rng.integers(0, 2**32, (blocks, 16), np.uint32)
    initial = np.tile(setup[:, None], blocks)
    initial[12] += np.arange(blocks, dtype=np.uint32)
    x = initial.copy()
    columns, diagonals = np.arange(16).reshape(4, 4), [[0, 1, 2, 3], [5, 6, 7, 4], [10, 11, 8, 9], [15, 12, 13, 14]]
    for a, b, c, d in [columns, np.array(diagonals)] * (rounds // 2):
        for total, term, mixed, count in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
            x[total] += x[term]
            x[mixed] ^= x[total]
            x[mixed] = x[mixed] << count | x[mixed] >> 32 - count
    result = Output(text ^ (x + initial).T, before=text)
    return four_threads({"setup": setup, "text": result, "blocks": blocks, "rounds": rounds})


@held_out
def esimd_blake2b(rng: Rng) -> Launch:
    length = 300
    messages = [rng.bytes(length) for _ in range(4 * 8)]
    padded = interleave([message + bytes(-length % 128) for message in messages], np.uint64, 8)
    digests = interleave([hashlib.blake2b(message, digest_size=32).digest() for message in messages], np.uint64, 8)
    return four_threads({"messages": padded, "digests": Output(digests), "length": length})


@held_out
def esimd_adpcm(rng: Rng) -> Launch:
    channels, words = 64, 16
    steps = np.rint(np.geomspace(7, 32767, 89)).astype(int)  # close to the standard's table
    sample, index = rng.integers(-8000, 8000, channels), rng.integers(0, 89, channels)
    header = sample & 0xFFFF | index << 16
    codes = rng.choice(16, (8 * words, channels), p=np.tile([22, 23, 19, 14, 11, 6, 3, 2], 2) / 200)
    samples = []
    for code in codes:
        change = steps[index] // 8 + sum((code >> bit & 1) * (steps[index] >> 2 - bit) for bit in range(3))
        sample = np.clip(sample + np.where(code & 8, -change, change), -32768, 32767)
        index = np.clip(index + np.array([-1, -1, -1, -1, 2, 4, 6, 8])[code & 7], 0, 88)
        samples.append(sample)
    packed = (codes.reshape(words, 8, channels) << 4 * np.arange(8)[:, None]).sum(1)
    args = {"codes": np.vstack([header, packed]).astype(np.uint32), "steps": np.pad(steps, (0, 7)).astype(np.uint16)}
    return four_threads({**args, "samples": Output(np.array(samples, np.int16)), "channels": channels, "words": words})


@held_out
def esimd_bilateral(rng: Rng) -> Launch:
    pitch, width, height, sigma_space, sigma_range = 144, 128, 12, 1.5, 25.0
    stripes = 80 + 90 * (np.arange(pitch) // 20 % 2)
    source = rng.normal(stripes, 15, (height + 4, pitch)).clip(0, 255).astype(np.uint8)
    windows = np.lib.stride_tricks.sliding_window_view(f64(source), (5, 5))[:, :width]
    distances = np.add.outer(np.arange(-2, 3) ** 2, np.arange(-2, 3) ** 2)
    weights = np.exp(-(distances / sigma_space**2 + (windows - windows[..., 2:3, 2:3]) ** 2 / sigma_range**2) / 2)
    filtered = Output(f32(np.average(windows, (2, 3), weights)), 1e-4, 1e-4)
    args = {"source": source, "filtered": filtered, "pitch": pitch, "width": width, "height": height}
    return four_threads({**args, "sigma_space": sigma_space, "sigma_range": sigma_range})


@held_out
def esimd_conjugate(rng: Rng) -> Launch:
    factors, right_sides = rng.normal(size=(4, 32, 32)), f32(rng.normal(size=(4, 32, 1)))
    matrices = f32(factors @ factors.swapaxes(1, 2) / 32 + np.eye(32))
    solutions = Output(f32(np.linalg.solve(f64(matrices), right_sides)), 1e-4, 1e-4)
    args = {"matrices": matrices, "right_sides": right_sides, "solutions": solutions}
    return four_threads({**args, "limit": 32, "tolerance": 0.000005})


@held_out
def esimd_hamming(rng: Rng) -> Launch:
    count = 150
    descriptors = rng.random((count, 256)) < 0.5
    queries = descriptors[rng.integers(0, count, 64)] ^ (rng.random((64, 256)) < rng.uniform(0.05, 0.5, (64, 1)))
    distances = (queries[:, None] != descriptors).sum(2)
    least, second_least = np.sort(distances).T[:2]
    matches = Output(i32(np.where(least < 0.75 * second_least, distances.argmin(1), -1)))
    args = {"queries": np.packbits(queries).view(np.uint32), "descriptors": np.packbits(descriptors).view(np.uint32)}
    return four_threads({**args, "matches": matches, "distances": Output(i32(least)), "count": count})


@held_out
def cl_triangles(rng: Rng) -> Launch:
    nodes = 250
    places = rng.random((nodes, 2))
    adjacent = (np.linalg.norm(places[:, None] - places, axis=2) < 0.12) - np.eye(nodes)
    degrees, triangles = adjacent.sum(1), np.diag(adjacent @ adjacent @ adjacent) / 2
    clustering = Output(f32(2 * triangles / np.maximum(degrees * (degrees - 1), 1)), 1e-5)
    graph = {"starts": starts_of(degrees), "neighbours": i32(adjacent.nonzero()[1])}
    return along_x(nodes, 64, {**graph, "triangles": Output(i32(triangles)), "clustering": clustering, "nodes": nodes})


@held_out
def cl_merge_sort(rng: Rng) -> Launch:
    keys = f32(rng.integers(-1000, 1000, (3, 512)) / 8)  # with ties
    results = {"keys": Output(np.sort(keys), before=keys), "order": Output(i32(np.argsort(keys, kind="stable")))}
    return along_x(3 * 64, 64, {**results, "length": 512})


@held_out
def cl_huffman(rng: Rng) -> Launch:
    chunks, chunk_length = 128, 64
    alphabet, odds = rng.permutation(256).astype(np.uint8), np.arange(1, 257) ** -1.4
    ranks = rng.choice(256, (chunks, chunk_length), p=odds / odds.sum())
    lengths, trees = np.zeros(256, int), [(odds[rank], [rank]) for rank in range(256)]
    while len(trees) > 1:
        (first_odds, first), (second_odds, second), *trees = sorted(trees)
        lengths[first + second] += 1
        trees.append((first_odds + second_odds, first + second))
    lengths.sort()
    codes = [f"{int((0.5 ** lengths[:rank]).sum() * 2**length):0{length}b}" for rank, length in enumerate(lengths)]
    streams = ["".join(codes[rank] for rank in chunk) for chunk in ranks]
    words = [[int(bits[at : at + 32].ljust(32, "0"), 2) for at in range(0, len(bits), 32)] for bits in streams]
    stream = np.append(np.concatenate(words), 0).astype(np.uint32)  # the decoder reads ahead
    args = {"stream": stream, "starts": starts_of([len(chunk) for chunk in words])}
    table = {"counts": i32(np.bincount(lengths, minlength=16)), "alphabet": alphabet}
    return along_x(chunks, 64, {**args, **table, "text": Output(alphabet[ranks]), "chunk_length": chunk_length})


@held_out
def cl_aes(rng: Rng) -> Launch:
    blocks, rounds = 500, 10

    def doubled(values: np.ndarray) -> np.ndarray:
        return np.asarray(values << 1 ^ (values >> 7) * 0x11B)

    powers = np.ones(255, int)  # of 3, which generates the field
    for i in range(254):
        powers[i + 1] = powers[i] ^ doubled(powers[i])
    inverses = np.zeros(256, int)
    inverses[powers] = np.roll(powers[::-1], 1)
    sbox = np.bitwise_xor.reduce([inverses * 0x101 >> 8 - count & 255 for count in range(5)]) ^ 0x63
    keys, constant = [rng.integers(0, 256, (4, 4))], np.array([1, 0, 0, 0])  # [column][row]
    for _ in range(rounds):
        keys.append(np.bitwise_xor.accumulate(keys[-1]) ^ sbox[np.roll(keys[-1][3], -1)] ^ constant)
        constant = doubled(constant)

    nonce, text = rng.bytes(12), rng.integers(0, 256, (blocks, 4, 4), np.uint8)
    state = np.reshape([list(nonce + block.to_bytes(4)) for block in range(blocks)], text.shape) ^ keys[0]
    for number, key in enumerate(keys[1:], 1):
        state = np.stack([np.roll(sbox[state[:, :, row]], -row, 1) for row in range(4)], 2)
        if number < rounds:
            a, b, c, d = (np.roll(state, -row, 2) for row in range(4))
            state = doubled(a ^ b) ^ b ^ c ^ d
        state ^= key
    tables = {"sbox": sbox.astype(np.uint8), "round_keys": np.array(keys, np.uint8)}
    args = {"nonce": np.frombuffer(nonce, np.uint32), "text": Output((text ^ state).astype(np.uint8), before=text)}
    return along_x(128, 64, {**tables, **args, "blocks": blocks, "rounds": rounds})
