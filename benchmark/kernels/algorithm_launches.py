"""The algorithms of the hashes, ciphers, codecs, filters, solvers, sorts and searches that the compiler is tuned on."""

import hashlib

import numpy as np
from launches import Launch, Output, Rng, f32, f64, kernel
from opencl_launches import along_x, i32


def four_threads(args: dict[str, object]) -> Launch:
    return Launch("esimd", (2, 1, 1), (2, 1, 1), args)


def interleave(records: list[bytes], word: type[np.unsignedinteger], lanes: int) -> np.ndarray:
    """Records of one length as [thread][word][lane]."""
    return np.frombuffer(b"".join(records), word).reshape(len(records) // lanes, lanes, -1).swapaxes(1, 2)


def starts_of(lengths: np.ndarray | list[int]) -> np.ndarray:
    """Where each of some consecutive lists starts, and where the last one ends."""
    return i32(np.append(0, np.cumsum(lengths)))


@kernel
def esimd_sha256(rng: Rng) -> Launch:
    length, blocks = 150, 3
    messages = [rng.bytes(length) for _ in range(4 * 16)]
    padded = [(message + b"\x80").ljust(64 * blocks - 8, b"\0") + (8 * length).to_bytes(8) for message in messages]
    primes = [n for n in range(2, 312) if all(n % divisor for divisor in range(2, n))]
    constants = (np.cbrt(primes) % 1 * 2**32).astype(np.uint32)
    digests = Output(interleave([hashlib.sha256(message).digest() for message in messages], np.uint32, 16))
    args = {"messages": interleave(padded, np.uint32, 16), "round_constants": constants, "digests": digests}
    return four_threads({**args, "blocks": blocks})


@kernel
def esimd_keccak(rng: Rng) -> Launch:
    length, blocks = 200, 2
    messages = [rng.bytes(length) for _ in range(4 * 8)]
    padded = [(message + b"\6").ljust(136 * blocks - 1, b"\0") + b"\x80" for message in messages]
    constants, register = [0] * 24, 1
    for step in range(24 * 7):
        constants[step // 7] |= (register & 1) << 2 ** (step % 7) - 1
        register = register << 1 ^ (register >> 7) * 0x171
    digests = Output(interleave([hashlib.sha3_256(message).digest() for message in messages], np.uint64, 8))
    args = {"messages": interleave(padded, np.uint64, 8), "round_constants": np.array(constants, np.uint64)}
    return four_threads({**args, "digests": digests, "blocks": blocks})


@kernel
def esimd_idct(rng: Rng) -> Launch:
    blocks, scale = 48, 72
    frequency = np.add.outer(np.arange(8), np.arange(8))
    levels = np.rint(rng.laplace(0, 24 / (1 + frequency) ** 1.5, (blocks, 8, 8))).astype(np.int16)
    levels[rng.random(blocks) < 0.15] = 0
    scaling_list, predicted = (16 + 3 * frequency).astype(np.uint8), rng.integers(0, 256, levels.shape, np.uint8)
    cosines = np.array([64, 89, 83, 75, 64, 50, 36, 18, 0, -18, -36, -50, -64, -75, -83, -89])
    basis = np.concatenate([cosines, -cosines])[np.outer(np.arange(8), 2 * np.arange(8) + 1) % 32]

    def descale(values: np.ndarray, shift: int) -> np.ndarray:
        return np.asarray(np.clip(values + (1 << shift - 1) >> shift, -32768, 32767))

    coefficients = descale(levels.astype(int) * scaling_list * scale, 6)
    residual = descale(descale(basis.T @ coefficients, 7) @ basis, 12)
    pixels = Output((predicted + residual).clip(0, 255).astype(np.uint8), before=predicted)
    args = {"levels": levels, "scaling_list": scaling_list, "pixels": pixels}
    return four_threads({**args, "blocks": blocks, "scale": scale})


@kernel
def esimd_biquad(rng: Rng) -> Launch:
    channels, frames = 128, 32
    sound = rng.integers(-20000, 20000, (frames, channels), np.int16)
    coefficients, signal = np.zeros((4, 8), np.float32), sound / 32768
    for row, angle, gain in zip(coefficients, (0.1, 0.4, 1.0, 2.0), (1.4, 0.7, 1.2, 0.8), strict=True):
        width, middle = np.sin(angle) / 2, -2 * np.cos(angle)
        row[:5] = np.array([1 + width * gain, middle, 1 - width * gain, middle, 1 - width / gain]) / (1 + width / gain)
        x, y = np.pad(signal, ((2, 0), (0, 0))), np.zeros((frames + 2, channels))
        for i in range(frames):
            y[i + 2] = row[:3] @ x[i : i + 3][::-1] - row[3:5] @ y[i : i + 2][::-1]
        signal = y[2:]
    results = {"output": Output(f32(signal), 1e-4, 1e-4), "peaks": Output(f32(abs(signal).max(0)), 1e-4, 1e-4)}
    args = {"input": sound, "coefficients": coefficients, **results}
    return four_threads({**args, "channels": channels, "frames": frames})


@kernel
def esimd_thomas(rng: Rng) -> Launch:
    systems, rows = 64, 32
    lower, upper, right = f32(rng.uniform(-1, 1, (3, rows, systems)))
    diagonal = f32(rng.uniform(2.5, 4, (rows, systems)))
    lower[0] = upper[-1] = 0
    matrices = sum(band.T[:, :, None] * np.eye(rows, k=k) for k, band in enumerate((lower, diagonal, upper), -1))
    x = Output(f32(np.linalg.solve(matrices, f64(right).T[:, :, None])[:, :, 0].T), 1e-4, 1e-5, before=right)
    args = {"lower": lower, "diagonal": diagonal, "upper": upper, "x": x}
    return four_threads({**args, "systems": systems, "rows": rows})


@kernel
def esimd_bisect(rng: Rng) -> Launch:
    size, count = 3000, 1024
    keys, values = np.unique(rng.integers(0, 2**32, size, np.uint32)), i32(rng.permutation(size))
    queries = np.where(rng.random(count) < 0.7, rng.choice(keys, count), rng.integers(0, 2**32, count, np.uint32))
    table = dict(zip(keys, values, strict=True))
    answers = Output(np.array([table.get(query, -1) for query in queries], np.int32))
    args = {"keys": keys, "values": values, "queries": queries, "answers": answers}
    return four_threads({**args, "size": size, "count": count})


@kernel
def cl_bellman(rng: Rng) -> Launch:
    nodes = 200
    lengths = rng.integers(1, 50, (nodes, nodes)) * (rng.random((nodes, nodes)) < 0.025)  # [target][origin]
    shortest = np.where(lengths, lengths, np.inf)
    np.fill_diagonal(shortest, 0)
    for via in range(nodes):
        shortest = np.minimum(shortest, shortest[:, via, None] + shortest[via])
    sources, (targets, origins) = i32(rng.choice(nodes, 2, replace=False)), lengths.nonzero()
    distances = Output(i32(np.nan_to_num(shortest.T[sources], posinf=-1)))
    edges = i32(np.stack([origins, lengths[targets, origins]], 1))
    graph = {"starts": starts_of((lengths > 0).sum(1)), "edges": edges}
    return along_x(128, 64, {**graph, "sources": sources, "distances": distances, "nodes": nodes})


@kernel
def cl_radix_sort(rng: Rng) -> Launch:
    keys = rng.integers(0, 2**32, (3, 512), np.uint32)
    return along_x(3 * 64, 64, {"keys": Output(np.sort(keys), before=keys), "bits": 32})


@kernel
def cl_lzf(rng: Rng) -> Launch:
    blocks, capacity = 120, 128
    packed, unpacked, sizes = [], np.full((blocks, capacity), 77, np.uint8), np.zeros(blocks, np.int32)
    for block in range(blocks):
        code, text = b"", b""
        while len(text) + (length := min(int(rng.geometric(0.2)), 32)) + 2 <= capacity:
            if text and rng.random() < 0.55:
                back = int(rng.integers(len(text)))
                text += (text[-back - 1 :] * (length + 2))[: length + 2]
                code += bytes([length << 5, back] if length < 7 else [7 << 5, length - 7, back])
            else:
                literals = rng.bytes(length)
                text += literals
                code += bytes([length - 1]) + literals
        packed.append(code)
        sizes[block], unpacked[block, : len(text)] = len(text), list(text)
    packed[-1] += bytes([5])  # its literals are missing
    sizes[-1] = -1
    args = {"packed": np.frombuffer(b"".join(packed), np.uint8), "starts": starts_of([len(code) for code in packed])}
    results = {"unpacked": Output(unpacked), "sizes": Output(sizes)}
    return along_x(blocks, 64, {**args, **results, "capacity": capacity, "blocks": blocks})


@kernel
def cl_speck(rng: Rng) -> Launch:
    messages, blocks = 120, 8
    keys, initial = rng.integers(0, 2**64, (2, messages, 2), np.uint64)
    text = rng.integers(0, 2**64, (blocks, messages, 2), np.uint64)

    def mix(x: np.ndarray, y: np.ndarray, key: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
        x = (x >> 8 | x << 56) + y ^ key
        return x, (y << 3 | y >> 61) ^ x

    chain = [initial]
    for block in text:
        (x, y), (rest, key) = (block ^ chain[-1]).T, keys.T
        for number in range(32):
            x, y = mix(x, y, key)
            rest, key = mix(rest, key, number)
        chain.append(np.stack([x, y], 1))
    args = {"keys": keys, "initial": initial, "text": Output(np.array(chain[1:]), before=text)}
    return along_x(messages, 64, {**args, "messages": messages, "blocks": blocks})
