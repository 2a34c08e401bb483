#!/usr/bin/python3
"""Times this compiler and Intel's vector compiler on the same LLVM IR, small and large.

Intel's time is that to a zebin. Ours is given to a zebin and to vISA, each also as a ratio to Intel's.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from timing.compilers import ROOT, Compilers, parse_options, print_row


def small_kernels(device: str) -> dict[str, Path]:
    launches = sorted(ROOT.glob("benchmark/kernels/*/launch.json"))
    folders = [launch.parent for launch in launches if device in json.loads(launch.read_text())["devices"]]
    return {folder.name: folder / "kernel.ll" for folder in folders if (folder / "kernel.ll").exists()}


def large_kernels() -> dict[str, Path]:
    return {source.stem: source for source in sorted(ROOT.glob("benchmark/large/*.ll"))}


def compare(compilers: Compilers, title: str, kernels: dict[str, Path]) -> None:
    if not kernels:
        print(f"no {title} kernel is meant for {compilers.device}")
        return
    ratios = []
    for name, source in kernels.items():
        costs = compilers.measure(
            compilers.intel(source), *(compilers.ours(source, emit) for emit in ("zebin", "visa"))
        )
        intel, zebin, visa = (cost.milliseconds for cost in costs)
        ratios.append((zebin / intel, visa / intel))
        cells = f"{intel:.0f}", f"{zebin:.0f}", f"{zebin / intel:.2f}", f"{visa:.0f}", f"{visa / intel:.2f}"
        print_row(name, compilers.device, *cells)
    to_zebin, to_visa = (f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios, strict=True))
    print_row(f"geometric mean, {title}", compilers.device, "", "", to_zebin, "", to_visa)


def main() -> None:
    options = parse_options(argparse.ArgumentParser(description=__doc__), devices=["pvc", "bmg"], rounds=5)
    print_row("kernel", "device", "Intel ms", "zebin ms", "ratio", "vISA ms", "ratio")
    with tempfile.TemporaryDirectory(prefix="genx-time-") as scratch:
        for device in options.device:
            compilers = Compilers(options, device, Path(scratch))
            compare(compilers, "small", small_kernels(device))
            compare(compilers, "large", large_kernels())


if __name__ == "__main__":
    main()
