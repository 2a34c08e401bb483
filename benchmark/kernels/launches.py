"""A kernel's launch, and the files that hold it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

EVERY_DEVICE = ("dg2", "pvc", "bmg", "ptl")
WIDE_DEVICES = ("pvc", "bmg", "ptl")  # doubles, 2D block messages, 16-lane DPAS

Rng = np.random.Generator


@dataclass
class Output:
    """A buffer the kernel writes. Without `before`, it starts out filled with 77."""

    expected: np.ndarray
    rtol: float = 0.0
    atol: float = 0.0
    before: np.ndarray | None = None


@dataclass
class Launch:
    style: str
    groups: tuple[int, int, int]
    threads: tuple[int, int, int]
    args: Mapping[str, object]  # arrays, Outputs, ints and floats, in argument order
    devices: tuple[str, ...] = EVERY_DEVICE
    registers: int = 128
    fewer_rounds: int | None = None  # a last argument with which the loop ends sooner
    held_out: bool = False  # the compiler is not tuned on this kernel


KERNELS: list[Callable[[Rng], Launch]] = []


def kernel(describe: Callable[[Rng], Launch]) -> Callable[[Rng], Launch]:
    KERNELS.append(describe)
    return describe


def f32(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32)


def f64(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float64)


def write(name: str, launch: Launch) -> None:
    folder = Path(__file__).resolve().parent / name

    def save(stem: str, values: np.ndarray) -> str:
        np.save(folder / f"{stem}.npy", np.ascontiguousarray(values))
        return f"{stem}.npy"

    args: list[str] = []
    expect: dict[str, dict[str, str | float]] = {}
    for index, (stem, arg) in enumerate(launch.args.items()):
        if isinstance(arg, Output):
            before = np.full_like(arg.expected, 77) if arg.before is None else arg.before
            args.append(save(stem, before))
            file = save(f"{stem}.expected", arg.expected)
            expect[str(index)] = {"file": file, "rtol": arg.rtol, "atol": arg.atol}
        elif isinstance(arg, np.ndarray):
            args.append(save(stem, arg))
        elif launch.style == "tile":
            args.append(f"i64:{arg}")
        else:
            args.append(f"{'i32' if isinstance(arg, int) else 'f32'}:{arg}")

    functor = name.removeprefix("esimd_").title()  # SYCL names a kernel after its type
    fields: dict[str, object] = {
        "kernel": f"_ZTS{len(functor)}{functor}" if launch.style == "esimd" else name,
        "style": launch.style,
        "devices": launch.devices,
        "groups": launch.groups,
        "threads": launch.threads,
        "args": args,
        "expect": expect,
    }
    fields |= {"registers": launch.registers} if launch.registers > 128 else {}
    fields |= {"fewer_rounds": f"i64:{launch.fewer_rounds}"} if launch.fewer_rounds else {}
    fields |= {"held_out": True} if launch.held_out else {}
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in fields.items())
    (folder / "launch.json").write_text(f"{{\n{lines}\n}}\n")
