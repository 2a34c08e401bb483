"""Measuring one kernel on one device."""

import argparse
import json
import math
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .commands import Command, Failure, produce, run
from .dumps import FINALIZER_FLAGS, dumping_to, read_figures, the_dump
from .profile import read_profile, with_probes
from .results import Figures, Result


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

    def translate(self, kind: str) -> tuple[Command, Path]:
        output = self.scratch / f"ours.{kind}"
        program = self.options.bin / "genx-translate"
        command = [program, self.folder / "kernel.ll", "--device", self.result.device, "--emit", kind, "-o", output]
        return command, output

    def ocloc(self, module: Path, flags: str = "") -> tuple[Command, Path]:
        output = self.scratch / "finished.bin"
        form = "-llvm_input" if module.suffix == ".bc" else "-spirv_input"
        command = [self.options.ocloc, "compile", "-file", module, form, "-device", self.result.device]
        command += ["-options", f"-vc-codegen {flags}".strip(), "-output", output.stem, "-output_no_suffix"]
        return command, output

    def bitcode(self) -> Path:
        output = self.scratch / "peer.bc"
        produce(["llvm-as-14", self.folder / "kernel.ll", "-o", output], output)
        return output

    def finish(self, module: Path) -> Figures:
        dumps = self.scratch / f"{module.stem}-dumps"
        try:
            produce(*self.ocloc(module, FINALIZER_FLAGS), dumping_to(dumps))
            probed = self.scratch / f"{module.stem}.visaasm"
            probed.write_text(with_probes(the_dump(dumps, "visaasm").read_text()))
            profile = read_profile(probed.read_text(), self.simulate(probed))
            return read_figures(dumps, profile, math.prod(self.launch["groups"] + self.launch["threads"]))
        except Failure as failure:
            raise Failure(f"{module.name}: {failure}") from failure

    def check(self) -> None:
        self.result.correct = False
        self.simulate(self.folder / "kernel.ll")
        self.result.correct = True

    def dumps(self) -> None:
        folder = self.scratch / "peer-visa"
        produce(*self.ocloc(self.bitcode()), dumping_to(folder))
        self.simulate(the_dump(folder, "visaasm"))

    def simulate(self, source: Path) -> dict[str, int]:
        """Runs the launch and checks its results; returns how often each line of vISA ran."""
        stats = self.scratch / "stats.json"
        command = [self.options.bin / "genx-run", source, "--stats", stats, "--strict"]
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
        return dict(json.loads(stats.read_text())["by_visa_line"])

    def code(self) -> None:
        self.result.peer |= self.finish(self.bitcode())
        if not self.options.peer_only:
            command, spirv = self.translate("spirv")
            produce(command, spirv)
            self.result.ours |= self.finish(spirv)

    def time(self) -> None:
        sides = [(self.result.peer, self.ocloc(self.bitcode()))]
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
