"""Measuring one kernel on one device."""

import argparse
import json
import math
import os
import statistics
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from . import xevm
from .commands import Command, Failure, produce, run
from .results import ADDED_MOVES, DPAS_BUSY, LANGUAGES, Figures, Result, figures_of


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
        others = (self.folder / f"kernel.{suffix}" for suffix in ("spv", "mlir"))
        return next((source for source in others if source.exists()), self.folder / "kernel.ll")

    @property
    def shares(self) -> float:
        """Figures are for a thread, or else for 32 work-items."""
        launched: int = math.prod(self.launch["groups"] + self.launch["threads"])
        return launched / 32 if self.result.is_opencl else launched

    def register_flags(self, *large: str) -> tuple[str, ...]:
        return large if "registers" in self.launch else ()

    @property
    def our_flags(self) -> tuple[str, ...]:
        return (*self.register_flags("--large-grf"), *(("--xegpu-op-level", "lane") if self.result.is_opencl else ()))

    def translate(self, kind: str) -> tuple[Command, Path]:
        output = self.scratch / f"ours.{kind}"
        program = self.options.bin / "genx-translate"
        command = [program, self.source, "--device", self.result.device, "--emit", kind, "-o", output]
        return [*command, *self.our_flags], output

    def ocloc(self) -> tuple[Command, Path]:
        bitcode, output = self.scratch / "peer.bc", self.scratch / "peer.bin"
        if self.result.is_mlir:
            return self.through_xevm(output), output
        if self.source.suffix == ".ll":
            produce(["llvm-as-14", self.source, "-o", bitcode], bitcode)
        given, form = (bitcode, "-llvm_input") if self.source.suffix == ".ll" else (self.source, "-spirv_input")
        command = [self.options.ocloc, "compile", "-file", given, form, "-device", self.result.device]
        command += [] if self.result.is_opencl else ["-options", "-vc-codegen"]
        return [*command, "-output", output.stem, "-output_no_suffix"], output

    def through_xevm(self, output: Path) -> Command:
        own, spirv = self.folder / "peer.mlir", self.scratch / "peer.spv"
        xevm.to_spirv(own if own.exists() else self.source, self.result.device, spirv)
        command: list[str | Path] = [self.options.ocloc, "compile", "-file", spirv, "-spirv_input"]
        command += self.register_flags("-options", "-ze-opt-large-register-file")
        return [*command, "-device", self.result.device, "-output", output.stem, "-output_no_suffix"]

    def run_binary(self, command: Command, binary: Path, is_xevm: bool = False) -> Figures:
        try:
            produce(command, binary)
            stats = self.simulate(binary, "--checks", "all", is_xevm=is_xevm)
            return figures_of(stats, self.shares) | self.busy_in_loop(binary, stats, is_xevm)
        except Failure as failure:
            raise Failure(f"{binary.name}: {failure}") from failure

    def busy_in_loop(self, binary: Path, stats: dict[str, Any], is_xevm: bool) -> Figures:
        """How much of the cycles that the later rounds of a product's loop add is spent in the dpas pipe."""
        if "fewer_rounds" not in self.launch:
            return {}
        launch = self.launch | {"args": [*self.launch["args"][:-1], self.launch["fewer_rounds"]], "expect": {}}
        short = replace(self, launch=launch).simulate(binary, is_xevm=is_xevm)
        busy = stats["by_pipe"]["systolic"] - short["by_pipe"]["systolic"]
        return {DPAS_BUSY: busy / (stats["cycles"] - short["cycles"])}

    def check(self) -> None:
        self.result.correct = False
        self.simulate(self.source, *self.our_flags)
        self.result.correct = True

    def dumps(self) -> None:
        if self.result.language:
            return  # Intel's other compiler finishes these, and the tests run its binaries
        folder = self.scratch / "peer-visa"
        produce(*self.ocloc(), {**os.environ, "IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)})
        if len(dumps := list(folder.glob("*.visaasm"))) != 1:
            raise Failure(f"ocloc dumped {len(dumps)} files of vISA, not that of one kernel")
        self.simulate(dumps[0])

    def simulate(self, source: Path, *flags: str, is_xevm: bool = False) -> dict[str, Any]:
        """Runs the launch and checks its results; returns its statistics."""
        stats = self.scratch / "stats.json"
        command = [self.options.bin / "genx-run", source, "--stats", stats, "--strict", *flags]
        command += ["--device", self.result.device, "--kernel", self.launch["kernel"]]
        x, *others = self.launch["threads"]
        for flag, sizes in (
            ("--groups", self.launch["groups"]),
            ("--threads", [x * xevm.LANES if is_xevm else x, *others]),
        ):
            command += [flag, ",".join(map(str, sizes))]
        outputs = {index: self.scratch / f"out{index}.npy" for index in self.launch["expect"]}
        given: list[str | Path] = []
        for index, arg in enumerate(self.launch["args"]):
            is_descriptor = is_xevm and arg.endswith(".npy")
            if str(index) in outputs:
                command += ["--out", f"{len(given) + is_descriptor}={outputs[str(index)]}"]
            value = self.folder / arg if arg.endswith(".npy") else arg
            given += xevm.as_descriptor(value) if is_descriptor else [value]
        command += [word for value in given for word in ("--arg", value)]
        run(command, self.scratch)
        for index, expect in self.launch["expect"].items():
            try:
                actual, expected = np.load(outputs[index]), np.load(self.folder / expect["file"])
            except (OSError, ValueError, EOFError) as error:
                raise Failure(f"argument {index}: {error}") from error
            require_close(actual, expected, expect["rtol"], expect["atol"], f"argument {index}")
        return dict(json.loads(stats.read_text()))

    def code(self) -> None:
        self.result.peer |= self.run_binary(*self.ocloc(), is_xevm=self.result.is_mlir)
        if not self.options.peer_only:
            self.result.ours |= self.run_binary(*self.translate("zebin"))
            self.result.ours[ADDED_MOVES] = self.result.ours["moves"] - self.own_moves()

    def own_moves(self) -> float:
        """Those that our vISA executes."""
        moves: int = self.simulate(self.source, *self.our_flags, "--no-checks")["by_opcode"].get("mov", 0)
        return moves / self.shares

    def time(self) -> None:
        if self.result.is_mlir:
            return  # the peer's time would lack upstream's pipeline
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
    result = Result(folder.name, device, "".join(name for file, name in LANGUAGES.items() if (folder / file).exists()))
    try:
        launch = json.loads((folder / "launch.json").read_text())
        if device not in launch["devices"]:
            return None
        result.is_held_out = launch.get("held_out", False)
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
