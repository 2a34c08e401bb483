"""Measuring one kernel on one device."""

import argparse
import json
import os
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .commands import Command, Failure, produce, run
from .results import Figures, Result, figures_of


def require_close(actual: np.ndarray, expected: np.ndarray, rtol: float, atol: float, what: str) -> None:
    if (actual.dtype, actual.size) != (expected.dtype, expected.size):
        raise Failure(f"{what} is {actual.size} x {actual.dtype}, expected {expected.size} x {expected.dtype}")
    actual, expected = actual.ravel(), expected.ravel()
    if expected.dtype.kind == "f":
        close = np.isclose(actual.astype(np.float64), expected.astype(np.float64), rtol, atol)
    else:
        close = actual == expected
    if (wrong := np.flatnonzero(~close)).size:
        first = wrong[0]
        raise Failure(
            f"{what}: {wrong.size} of {expected.size} elements differ;"
            f" [{first}] is {actual[first]}, expected {expected[first]}"
        )


@dataclass
class Trial:
    options: argparse.Namespace
    folder: Path
    launch: dict[str, Any]
    scratch: Path
    result: Result

    @property
    def source(self) -> Path:
        spirv = self.folder / "kernel.spv"
        return spirv if spirv.exists() else self.folder / "kernel.ll"

    def translate(self, kind: str) -> tuple[Command, Path]:
        output = self.scratch / f"ours.{kind}"
        program = self.options.bin / "genx-translate"
        command = [program, self.source, "--device", self.result.device, "--emit", kind, "-o", output]
        return command, output

    def ocloc(self) -> tuple[Command, Path]:
        bitcode, output = self.scratch / "peer.bc", self.scratch / "peer.bin"
        if self.source.suffix == ".ll":
            produce(["llvm-as-14", self.source, "-o", bitcode], bitcode)
        given, form = (bitcode, "-llvm_input") if self.source.suffix == ".ll" else (self.source, "-spirv_input")
        command = [self.options.ocloc, "compile", "-file", given, form, "-device", self.result.device]
        command += ["-options", "-vc-codegen", "-output", output.stem, "-output_no_suffix"]
        return command, output

    def run_binary(self, command: Command, binary: Path) -> Figures:
        try:
            produce(command, binary)
            return figures_of(self.simulate(binary, "--checks", "all"))
        except Failure as failure:
            raise Failure(f"{binary.name}: {failure}") from failure

    def check(self) -> None:
        self.result.correct = False
        self.simulate(self.source)
        self.result.correct = True

    def dumps(self) -> None:
        folder = self.scratch / "peer-visa"
        produce(*self.ocloc(), {**os.environ, "IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)})
        if len(dumps := list(folder.glob("*.visaasm"))) != 1:
            raise Failure(f"ocloc dumped {len(dumps)} files of vISA, not that of one kernel")
        self.simulate(dumps[0])

    def simulate(self, source: Path, *flags: str) -> dict[str, Any]:
        """Runs the launch and checks its results; returns its statistics."""
        stats = self.scratch / "stats.json"
        command = [self.options.bin / "genx-run", source, "--stats", stats, "--strict", *flags]
        command += ["--device", self.result.device, "--kernel", self.launch["kernel"]]
        for size in ("groups", "threads"):
            command += [f"--{size}", ",".join(map(str, self.launch[size]))]
        for arg in self.launch["args"]:
            command += ["--arg", self.folder / arg if arg.endswith(".npy") else arg]
        outputs = {index: self.scratch / f"out{index}.npy" for index in self.launch["expect"]}
        for index, output in outputs.items():
            command += ["--out", f"{index}={output}"]
        run(command, self.scratch)
        for index, expect in self.launch["expect"].items():
            try:
                actual, expected = np.load(outputs[index]), np.load(self.folder / expect["file"])
            except (OSError, ValueError, EOFError) as error:
                raise Failure(f"argument {index}: {error}") from error
            require_close(actual, expected, expect["rtol"], expect["atol"], f"argument {index}")
        return dict(json.loads(stats.read_text()))

    def code(self) -> None:
        self.result.peer |= self.run_binary(*self.ocloc())
        if not self.options.peer_only:
            self.result.ours |= self.run_binary(*self.translate("zebin"))

    def time(self) -> None:
        sides = [(self.result.peer, self.ocloc())]
        if not self.options.peer_only:
            sides.append((self.result.ours, self.translate("zebin")))
        _warm_up, *rounds = ([produce(*job) for _, job in sides] for _ in range(1 + self.options.rounds))
        for (figures, (_, binary)), samples in zip(sides, zip(*rounds, strict=True), strict=True):
            if not binary.read_bytes().startswith(b"\x7fELF"):
                raise Failure(f"{binary.name} is not an ELF file")
            figures["ms"] = statistics.median(samples)


def measure(options: argparse.Namespace, folder: Path, device: str) -> Result | None:
    """Takes every requested step; None if launch.json says the kernel is not for this device."""
    result = Result(folder.name, device)
    try:
        launch = json.loads((folder / "launch.json").read_text())
        if device not in launch["devices"]:
            return None
    except (OSError, ValueError, KeyError) as error:
        result.failures.append(f"launch.json: {error!r}")
        return result
    with tempfile.TemporaryDirectory(prefix="genx-compare-") as scratch:
        trial = Trial(options, folder, launch, Path(scratch), result)
        steps = {"check": trial.check, "dumps": trial.dumps, "code": trial.code, "time": trial.time}
        for step in options.steps:
            try:
                steps[step]()
            except Failure as failure:
                result.failures.append(f"{step}: {failure}")
    return result
