"""Writes sources in which all that has a name has an awkward one. Where a kernel stores anything, that is 78."""

from pathlib import Path

# The last five are words of vISA, and names that are the same once they are identifiers.
NAMES = ['"quoted"', "$0", "back\\slash", "it's two", "new\nline", "größe大", "x" * 300_000]
NAMES += ["add", "wait", "lsc_load", "a.b", "a_b"]


def quoted(name: str) -> str:
    return '"' + "".join(f"\\{byte:02X}" for byte in name.encode()) + '"'


def symbols() -> str:
    text, body, total = "", "", "0"
    for number, name in enumerate(NAMES, 1):
        function, variable, argument = (
            "@" + quoted(name),
            "@" + quoted(name.replace("a.", "a-") + "_1"),
            "%" + quoted(name),
        )
        text += f"""{variable} = addrspace(1) global i32 {number}
            define i32 {function}(i32 {argument}) "VCStackCall" {{
              %own = load i32, ptr addrspace(1) {variable}
              %sum = add i32 %own, {argument}
              ret i32 %sum
            }}\n"""
        body += f"%t{number} = call i32 {function}(i32 {total})\n"
        total = f"%t{number}"
    out = "%" + quoted("".join(NAMES))
    body += f"store i32 {total}, ptr addrspace(1) {out}\nret void\n"
    return text + f"define spir_kernel void @{'k' * 1000}(ptr addrspace(1) {out}) {{\n{body}}}\n"


def located() -> str:
    store = """%v{0} = genx.constant {1} : i32
        genx.store <global, align 4> %out, %v{0} : (i64, i32) -> () loc({2}:1:1)\n"""
    body = "".join(store.format(at, 79 - len(NAMES) + at, quoted(name)) for at, name in enumerate(NAMES))
    return f"func.func @k(%out: i64) attributes {{genx.kernel}} {{\n{body}return\n}}\n"


def kernels(names: list[str]) -> str:
    return "".join(f"func.func @{quoted(name)}() attributes {{genx.kernel}} {{ return }}\n" for name in names)


if __name__ == "__main__":
    Path("symbols.ll").write_text(symbols())
    Path("located.mlir").write_text(located())
    Path("kernels.mlir").write_text(kernels(NAMES))
    Path("long.mlir").write_text(kernels([max(NAMES, key=len)]))
