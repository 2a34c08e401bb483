#!/usr/bin/env python3
"""Writes the peer.mlir of each tile kernel that MLIR 22's pipeline cannot distribute to lanes.

Each is the algorithm and the tiling of its kernel.mlir in lane-level xegpu, as that distribution would leave it: a lane
holds a column of each block, and a row is reduced by a butterfly of shuffles. LLVM's SPIR-V back end takes no vector of
more than 16 elements.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

LANES = 16
ROWS = 8  # of one dpas
SUMS = f"vector<{ROWS}xf32>"
FAST = "fastmath<fast>"
SIMD = f"intel_reqd_sub_group_size = {LANES} : i32"


@dataclass
class Value:
    name: str
    type: str

    def __str__(self) -> str:
        return self.name


Values = list[Value]


class Kernel:
    def __init__(self, name: str, **parameters: str) -> None:
        self.name, self.lines, self.numbers = name, list[str](), itertools.count()
        self.parameters = [Value(f"%{each}", type) for each, type in parameters.items()]

    def op(self, text: str, type: str, results: int = 1) -> Value:
        name = f"%{next(self.numbers)}"
        self.lines.append(f"{name}{f':{results}' if results > 1 else ''} = {text}")
        return Value(f"{name}#0" if results > 1 else name, type)

    def constant(self, number: object, type: str = "index") -> Value:
        return self.op(f"arith.constant {f'dense<{number}>' if 'vector' in type else number} : {type}", type)

    def compute(self, name: str, *inputs: Value, flags: str = "") -> Value:
        return self.op(f"{name} {', '.join(map(str, inputs))} {flags} : {inputs[0].type}", inputs[0].type)

    def cast(self, name: str, value: Value, type: str) -> Value:
        return self.op(f"{name} {value} : {value.type} to {type}", type)

    def index(self, name: str, value: Value, number: int) -> Value:
        return self.compute(f"arith.{name}", value, self.constant(number))

    def group(self, axis: str, step: int) -> Value:
        return self.index("muli", self.op(f"gpu.block_id {axis}", "index"), step)

    def block(self, memref: Value, rows: int, columns: int = LANES) -> Value:
        type = f"!xegpu.tensor_desc<{rows}x{columns}x{memref.type.rsplit('x', 1)[1]}"
        return self.op(f"xegpu.create_nd_tdesc {memref} : {memref.type} -> {type}", type)

    def load(self, block: Value, row: Value, column: Value, how: str = "") -> Value:
        rows, columns, element = block.type.split("<")[1].split("x")
        type = f"vector<{int(rows) * int(columns) // LANES}x{element}"
        return self.op(f"xegpu.load_nd {block}[{row}, {column}] {how} : {block.type} -> {type}", type)

    def store(self, value: Value, block: Value, row: Value, column: Value) -> None:
        self.lines.append(f"xegpu.store_nd {value}, {block}[{row}, {column}] : {value.type}, {block.type}")

    def parts(self, vector: Value, size: int) -> Values:
        lanes, element = vector.type.split("<")[1].split("x")
        type = f"vector<{size}x{element}"
        slices = (f"{{offsets = [{at}], sizes = [{size}], strides = [1]}}" for at in range(0, int(lanes), size))
        return [self.op(f"vector.extract_strided_slice {vector} {it} : {vector.type} to {type}", type) for it in slices]

    def spread(self, line: Value, type: str) -> Value:
        element = line.type.split("x")[1].rstrip(">")
        return self.cast(
            "vector.broadcast", self.op(f"vector.extract {line}[0] : {element} from {line.type}", element), type
        )

    def dpas(self, x: Value, y: Value, sums: Value) -> Value:
        return self.op(f"xegpu.dpas {x}, {y}, {sums} : {x.type}, {y.type}, {SUMS} -> {SUMS}", SUMS)

    def reduce(self, name: str, blocks: Sequence[Value], start: Value) -> Value:
        """Each row of the `blocks`, which lie side by side."""
        own, rows = blocks[0], []
        for block in blocks[1:]:
            own = self.compute(name, own, block)
        for row in range(ROWS):
            value = self.op(f"vector.extract {own}[{row}] : f32 from {SUMS}", "f32")
            for distance in (1, 2, 4, 8):
                offsets = f"{self.constant(distance, 'i32')}, {self.constant(LANES, 'i32')}"
                value = self.compute(name, value, self.op(f"gpu.shuffle xor {value}, {offsets} : f32", "f32", 2))
            rows.append(value.name)
        return self.compute(name, self.op(f"vector.from_elements {', '.join(rows)} : {SUMS}", SUMS), start)

    def loop(self, end: Value, step: int, first: Values, body: Callable[[Value, Values], Values]) -> Values:
        bounds, name = f"{self.constant(0)} to {end} step {self.constant(step)}", f"%{next(self.numbers)}"
        state = [Value(f"%{next(self.numbers)}", value.type) for value in first]
        counter, types = Value(f"%{next(self.numbers)}", "index"), ", ".join(value.type for value in first)
        carried = f"iter_args({', '.join(f'{x} = {y}' for x, y in zip(state, first, strict=True))}) -> ({types})"
        self.lines.append(
            f"{name}:{len(first)} = scf.for {counter} = {bounds} {carried} {{"
            if first
            else f"scf.for {counter} = {bounds} {{"
        )
        last = body(counter, state)
        self.lines += [f"scf.yield {', '.join(map(str, last))} : {types}" if first else "scf.yield", "}"]
        return [Value(f"{name}#{at}", value.type) for at, value in enumerate(first)]

    def save(self) -> None:
        parameters = ", ".join(f"{each}: {each.type}" for each in self.parameters)
        lines = ["// Written by make_peers.py. Level: lane.", "gpu.module @kernels {"]
        lines += [
            f"gpu.func @{self.name}({parameters}) kernel attributes {{{SIMD}}} {{",
            *self.lines,
            "gpu.return",
            "}",
            "}",
            "",
        ]
        (Path(__file__).resolve().parent / self.name / "peer.mlir").write_text("\n".join(lines))


def across(k: Kernel, start: Value, count: int, step: int = LANES) -> Values:
    return [k.index("addi", start, at * step) for at in range(count)]


def product_32(k: Kernel, a: Value, row: Value, inner: Value, y: Sequence[Values], sums: Values) -> Values:
    """Adds a product of 32 x 32 x 32. `y` has two steps along the inner dimension for each of two strips of columns."""
    blocks = [[k.load(k.block(a, 16), down, at) for down in across(k, row, 2)] for at in across(k, inner, 2)]
    x = [[part for block in each for part in k.parts(block, ROWS)] for each in blocks]
    for step in range(2):
        sums = [k.dpas(x[step][at % 4], y[at // 4][step], each) for at, each in enumerate(sums)]
    return sums


def packed_32(k: Kernel, memref: Value, row: Value, column: Value) -> Values:
    return [k.load(k.block(memref, 16), down, column, "<{packed}>") for down in across(k, row, 2)]


def corners(k: Kernel, row: Value, column: Value) -> list[tuple[Value, Value]]:
    return [(down, right) for right in across(k, column, 2) for down in across(k, row, 4, ROWS)]


def gemm_w4a16() -> Kernel:
    k = Kernel(
        "tile_gemm_w4a16",
        a="memref<128x256xf16>",
        b="memref<32x64xi32>",
        scales="memref<8x64xf16>",
        c="memref<128x64xf32>",
        inner="index",
    )
    (a, b, scales, c, inner), row, column = k.parameters, k.group("y", 32), k.group("x", 32)

    def strip(at: Value, right: Value) -> Values:
        words = k.cast("vector.bitcast", k.load(k.block(b, 4), k.index("divui", at, 8), right), "vector<8xi16>")
        scale = k.spread(k.load(k.block(scales, 1), k.index("divui", at, 32), right), "vector<16xf16>")

        def weights(first: int) -> Value:
            picks = [first + lane // 4 for lane in range(16)]
            spread = k.op(f"vector.shuffle {words}, {words} {picks} : {words.type}, {words.type}", "vector<16xi16>")
            raised = k.compute("arith.shli", spread, k.constant([12, 8, 4, 0] * 4, spread.type))
            fields = k.compute("arith.shrsi", raised, k.constant(12, spread.type))
            return k.compute("arith.mulf", k.cast("arith.sitofp", fields, scale.type), scale)

        return [weights(0), weights(4)]

    def step(at: Value, sums: Values) -> Values:
        return product_32(k, a, row, at, [strip(at, right) for right in across(k, column, 2)], sums)

    block, places = k.block(c, ROWS), corners(k, row, column)
    for sums, place in zip(k.loop(inner, 32, [k.load(block, *place) for place in places], step), places, strict=True):
        k.store(sums, block, *place)
    return k


def conv3x3() -> Kernel:
    k = Kernel(
        "tile_conv3x3",
        image="memref<340x64xf16>",
        filters="memref<576x32xf16>",
        out="memref<256x32xf32>",
        channels="index",
    )
    (image, filters, out, channels), line, zero, three = k.parameters, k.group("x", 1), k.constant(0), k.constant(3)

    def tap(down: Value, right: Value, sums: Values) -> Values:
        pixel = k.compute("arith.addi", k.index("muli", k.compute("arith.addi", line, down), 34), right)
        first = k.index("muli", k.compute("arith.addi", k.index("muli", down, 3), right), 64)

        def step(channel: Value, sums: Values) -> Values:
            y = [packed_32(k, filters, k.compute("arith.addi", first, channel), at) for at in across(k, zero, 2)]
            return product_32(k, image, pixel, channel, y, sums)

        return k.loop(channels, 32, sums, step)

    def taps(down: Value, sums: Values) -> Values:
        return k.loop(three, 1, sums, lambda right, sums: tap(down, right, sums))

    results = k.loop(three, 1, [k.constant(0.0, SUMS)] * 8, taps)
    for sums, place in zip(results, corners(k, k.index("muli", line, 32), zero), strict=True):
        k.store(sums, k.block(out, ROWS), *place)
    return k


def attention(head: int, queries: int) -> Kernel:
    rows = 8 * queries
    k = Kernel(
        f"tile_attention_{head}",
        q=f"memref<{rows}x{head}xf16>",
        k=f"memref<128x{head // 2}xi32>",
        v=f"memref<128x{head}xf16>",
        out=f"memref<{rows}x{head}xf32>",
        keys="index",
    )
    (q, keys_in_pairs, v, out, keys), zero, strips = k.parameters, k.constant(0), head // LANES
    row, zeros, bands = k.group("x", queries), k.constant(0.0, SUMS), queries // ROWS
    x = [k.parts(k.load(k.block(q, queries), row, at), ROWS) for at in across(k, zero, strips)]

    def step(key: Value, state: Values) -> Values:
        how, block, next_state = "<{transpose = array<i64: 1, 0>}>", k.block(keys_in_pairs, LANES, 8), []
        y = [
            [
                k.cast("vector.bitcast", k.load(block, down, at, how), "vector<16xf16>")
                for at in across(k, zero, strips, 8)
            ]
            for down in across(k, key, 2)
        ]
        values = [packed_32(k, v, key, at) for at in across(k, zero, strips)]
        for band in range(bands):
            peak, total, *sums = state[band * (strips + 2) :][: strips + 2]
            scores = [zeros, zeros]
            for strip in range(strips):
                scores = [k.dpas(x[strip][band], y[half][strip], scores[half]) for half in range(2)]
            scores = [k.compute("arith.mulf", each, k.constant(f"{head**-0.5:.8f}", SUMS)) for each in scores]
            next_peak = k.reduce("arith.maxnumf", scores, peak)
            *weights, decay = (
                k.compute("math.exp", k.compute("arith.subf", each, next_peak), flags=FAST) for each in [*scores, peak]
            )
            sums = [k.compute("arith.mulf", each, decay) for each in sums]
            for half, each in enumerate(weights):
                halves = k.cast("arith.truncf", each, f"vector<{ROWS}xf16>")
                sums = [k.dpas(halves, values[strip][half], sums[strip]) for strip in range(strips)]
            next_state += [next_peak, k.reduce("arith.addf", weights, k.compute("arith.mulf", total, decay)), *sums]
        return next_state

    last = k.loop(keys, 32, [k.constant("-1.0e30", SUMS), *[zeros] * (strips + 1)] * bands, step)
    for band, down in enumerate(across(k, row, bands, ROWS)):
        _, total, *sums = last[band * (strips + 2) :][: strips + 2]
        for each, right in zip(sums, across(k, zero, strips), strict=True):
            k.store(k.compute("arith.divf", each, total, flags=FAST), k.block(out, ROWS), down, right)
    return k


def softmax() -> Kernel:
    k = Kernel("tile_softmax", x="memref<64x256xf32>", y="memref<64x256xf32>", columns="index")
    (x, y, columns), row = k.parameters, k.group("x", ROWS)

    def tile(at: Value) -> Values:
        return [k.load(k.block(x, ROWS), row, right) for right in across(k, at, 2)]

    def weights(at: Value) -> Values:
        return [k.compute("math.exp", k.compute("arith.subf", each, peak), flags=FAST) for each in tile(at)]

    def finish(at: Value, _: Values) -> Values:
        for each, right in zip(weights(at), across(k, at, 2), strict=True):
            k.store(k.compute("arith.divf", each, total, flags=FAST), k.block(y, ROWS), row, right)
        return []

    [peak] = k.loop(
        columns, 32, [k.constant("-1.0e30", SUMS)], lambda at, it: [k.reduce("arith.maxnumf", tile(at), *it)]
    )
    [total] = k.loop(columns, 32, [k.constant(0.0, SUMS)], lambda at, it: [k.reduce("arith.addf", weights(at), *it)])
    k.loop(columns, 32, [], finish)
    return k


def layernorm() -> Kernel:
    k = Kernel(
        "tile_layernorm", x="memref<64x256xf32>", gamma="memref<1x256xf32>", y="memref<64x256xf32>", columns="index"
    )
    (x, gamma, y, columns), row = k.parameters, k.group("x", ROWS)

    def measure(at: Value, moments: Values) -> Values:
        tile = [k.load(k.block(x, ROWS), row, right) for right in across(k, at, 2)]
        terms = [tile, [k.compute("arith.mulf", each, each) for each in tile]]
        return [k.reduce("arith.addf", *pair) for pair in zip(terms, moments, strict=True)]

    def finish(at: Value, _: Values) -> Values:
        for right in across(k, at, 2):
            normal = k.compute("arith.mulf", k.compute("arith.subf", k.load(k.block(x, ROWS), row, right), mean), scale)
            weights = k.spread(k.load(k.block(gamma, 1), k.constant(0), right), SUMS)
            k.store(k.compute("arith.mulf", normal, weights), k.block(y, ROWS), row, right)
        return []

    moments = k.loop(columns, 32, [k.constant(0.0, SUMS)] * 2, measure)
    mean, mean_square = (k.compute("arith.mulf", each, k.constant(1 / 256, SUMS)) for each in moments)
    variance = k.compute("arith.subf", mean_square, k.compute("arith.mulf", mean, mean))
    scale = k.compute("math.rsqrt", k.compute("arith.addf", variance, k.constant("1.0e-5", SUMS)), flags=FAST)
    k.loop(columns, 32, [], finish)
    return k


if __name__ == "__main__":
    for kernel in (gemm_w4a16(), conv3x3(), attention(64, 16), attention(128, 16), softmax(), layernorm()):
        kernel.save()
