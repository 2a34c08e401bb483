"""Finds the tile size with which a matrix product takes the fewest modelled cycles. It needs ocloc."""

import itertools
import warnings
from concurrent.futures import ThreadPoolExecutor

import genx
import numpy as np

SIZE = 128
Tile = tuple[int, int, int]


def kernel(m: int, n: int, k: int) -> str:
    """Each thread computes m x n results, and adds k terms to each in a round."""
    return f"""
    !in = memref<{SIZE}x{SIZE}xf16>
    !out = memref<{SIZE}x{SIZE}xf32>
    !a = !xegpu.tensor_desc<{m}x{k}xf16>
    !b = !xegpu.tensor_desc<{k}x{n}xf16>
    !c = !xegpu.tensor_desc<{m}x{n}xf32>
    !sums = vector<{m}x{n}xf32>
    gpu.module @kernels {{
      gpu.func @matmul(%a: !in {{llvm.align = 64}}, %b: !in {{llvm.align = 64}}, %c: !out {{llvm.align = 64}}) kernel {{
        %zero = arith.constant 0 : index
        %size = arith.constant {SIZE} : index
        %m = arith.constant {m} : index
        %n = arith.constant {n} : index
        %k = arith.constant {k} : index
        %x = gpu.block_id x
        %y = gpu.block_id y
        %row = arith.muli %y, %m : index
        %column = arith.muli %x, %n : index

        %a_tile = xegpu.create_nd_tdesc %a : !in -> !a
        %b_tile = xegpu.create_nd_tdesc %b : !in -> !b
        %c_tile = xegpu.create_nd_tdesc %c : !out -> !c
        %zeros = arith.constant dense<0.0> : !sums
        %total = scf.for %term = %zero to %size step %k iter_args(%sums = %zeros) -> !sums {{
          %as = xegpu.load_nd %a_tile[%row, %term] : !a -> vector<{m}x{k}xf16>
          %bs = xegpu.load_nd %b_tile[%term, %column] : !b -> vector<{k}x{n}xf16>
          %next = xegpu.dpas %as, %bs, %sums : vector<{m}x{k}xf16>, vector<{k}x{n}xf16>, !sums -> !sums
          scf.yield %next : !sums
        }}
        xegpu.store_nd %total, %c_tile[%row, %column] : !sums, !c
        gpu.return
      }}
    }}"""


def measure(tile: Tile) -> tuple[int, int]:
    """Checks the product, and gives its cycles and the bytes that a thread spills."""
    m, n, _ = tile
    a, b = np.random.default_rng(0).integers(-4, 5, (2, SIZE, SIZE)).astype(np.float16)
    c = np.zeros((SIZE, SIZE), np.float32)
    program = genx.compile(kernel(*tile), device="pvc")
    result = program.run("matmul", a, b, c, groups=(SIZE // n, SIZE // m), machine=True, strict=True)
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b)
    return result.cycles, program.report["kernels"][0]["native"]["spill_bytes"]


def main() -> None:
    # The table shows which tiles spill.
    warnings.simplefilter("ignore", genx.CompileWarning)
    tiles = list(itertools.product([8, 32], [16, 32, 64], [16, 32]))
    # genx holds no lock while it works, so threads use all cores.
    with ThreadPoolExecutor() as pool:
        ranking = sorted(zip(pool.map(measure, tiles), tiles, strict=True))
    print(" m   n   k   cycles  spilled bytes")
    for (cycles, spilled), (m, n, k) in ranking:
        print(f"{m:2}  {n:2}  {k:2}  {cycles:7}  {spilled:13}")
    print("best tile: {} x {} x {}".format(*ranking[0][1]))


if __name__ == "__main__":
    main()
