"""Prints a kernel with as many dependent `xor`s as the argument says, and an `add` between each two."""

import sys

count = int(sys.argv[1])
print("func.func @long(%out: i64) attributes {genx.kernel} {")
print("  %x0 = genx.load <global, align 4> %out : (i64) -> vector<256xi32>")
for step in range(count):
    print(f"  %s{step} = genx.add %x{step}, %x0 : vector<256xi32>")
    print(f"  %x{step + 1} = genx.xor %s{step}, %x0 : vector<256xi32>")
print(f"  genx.store <global, align 4> %out, %x{count} : (i64, vector<256xi32>) -> ()")
print("  return\n}")
