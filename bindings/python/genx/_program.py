"""Compiling, and what comes of it."""

from __future__ import annotations

import functools
import sys
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _source
from ._arguments import Arguments
from ._diagnostics import (
    ArgumentError,
    CompileError,
    CompileWarning,
    Diagnostic,
    FindingError,
    FindingWarning,
    RunError,
    error,
    read_diagnostics,
    read_finding,
)
from ._result import Profile, Result
from ._source import Source
from ._worker import call, plain

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import CompileOptions, RunOptions

# The options of a run that its profile depends on.
LAUNCH_OPTIONS = ("groups", "threads", "step_limit", "jobs")


def compile(
    source: Source, *, name: str | None = None, link: Sequence[Source] = (), **options: Unpack[CompileOptions]
) -> Program:
    """Compiles all kernels of `source` to vISA.

    Args:
        source: MLIR or LLVM IR as text; these or SPIR-V as bytes; the `Path` of a file; or a module of MLIR's bindings.
        name: What messages call the source.
        link: More SPIR-V modules, which define what `source` imports.
        **options: Those of `genx-translate`, such as `device="pvc"` or `registers=256`. `device` is needed, unless the
            source has a `#xevm.target`.

    Raises:
        CompileError: The source has a fault, or needs what genx or the device lacks.
        ArgumentError: An option is wrong.
    """
    if not isinstance(link, list | tuple):
        raise ArgumentError(error("link must be a list of modules"))
    linked = [_source.read(module, None, f"<link {index}>") for index, module in enumerate(link)]
    program = Program(_source.read(source, name, "<source>"), linked, plain(options))
    _show(program.diagnostics)
    return program


class Program:
    """The compiled kernels of one source, which `compile` gives. Any number of threads may use it, and it can be pickled."""

    def __init__(self, source: dict[str, Any], link: list[dict[str, Any]], options: Mapping[str, Any]) -> None:
        reply, parts = call("compile", CompileError, source=source, link=link, options=options)
        self.visa: str = parts[reply["visa"]].decode()
        """The vISA assembly of all kernels."""
        self.report: dict[str, Any] = reply["report"]
        """What `genx-translate --report` writes. Each kernel gains `native` once a binary has been made."""
        self.kernels: list[str] = [kernel["name"] for kernel in self.report["kernels"]]
        """The names of the kernels."""
        self.diagnostics: list[Diagnostic] = read_diagnostics(reply["diagnostics"])
        """The compiler's warnings, and with `remarks=True` its remarks."""
        self._source, self._options, self._compiled = source, options, parts[reply["program"]]
        self._outputs: dict[str, bytes] = {}

    def run(self, kernel: str, /, *arguments: Any, **options: Unpack[RunOptions]) -> Result:
        """Runs a kernel in the simulator, and updates its arrays in place. Each finding is a `FindingWarning`.

        Args:
            kernel: One of `kernels`.
            *arguments: One for each of the kernel's. A buffer is any array with the buffer protocol or DLPack, a scalar
                is a number, and a vector is a list of numbers. See also `SharedMemory` and `Image`.
            **options: Those of `genx-run`, such as `groups=(4, 2)`, `threads=8`, `strict=True` or `machine=True`.

        Raises:
            ArgumentError: The arguments or the options do not fit the kernel.
            RunError: The simulator has stopped the kernel.
            FindingError: With `strict=True`, the checks have found something.
        """
        if not isinstance(kernel, str):
            raise ArgumentError(error(f"the first argument is the kernel's name, one of: {', '.join(self.kernels)}"))
        given, options = Arguments(kernel, arguments), plain(options)
        reply, parts = self._launch(kernel, given.described, options)
        findings = [read_finding(record, bool(options.get("strict"))) for record in reply["findings"]]
        if any(finding.severity == "error" for finding in findings):
            raise FindingError(findings)
        given.update({index: parts[part] for index, part in enumerate(reply["changed"]) if part is not None})
        for finding in findings:
            warnings.warn(FindingWarning(finding), stacklevel=2)

        if reply["profile"]:
            measure = functools.partial(Profile, reply["stats"], **reply["profile"])
        else:
            launch = {name: value for name, value in options.items() if name in LAUNCH_OPTIONS}
            measure = functools.partial(self._profile, kernel, given.described, launch)
        return Result(findings, parts[reply["printed"]].decode(errors="replace"), reply["stats"], measure)

    def zebin(self) -> bytes:
        """The device binary, which Level Zero and OpenCL load. It needs `ocloc`."""
        return self._emit("zebin")

    def spirv(self) -> bytes:
        """SPIR-V that carries the vISA, for a GPU's runtime to finish with `report["build_options"]`."""
        return self._emit("spirv")

    def asm(self) -> str:
        """A listing of the machine code. It needs `ocloc`."""
        return self._emit("asm").decode(errors="replace")

    def __repr__(self) -> str:
        return f"<genx.Program for {self.report['device']}: {', '.join(self.kernels)}>"

    def _emit(self, output: str) -> bytes:
        if output not in self._outputs:
            reply, parts = call("emit", CompileError, program=self._compiled, options=self._options, output=output)
            self._outputs[output], self.report = parts[reply["output"]], reply["report"] or self.report
            added = [each for each in read_diagnostics(reply["diagnostics"]) if each not in self.diagnostics]
            self.diagnostics += added
            _show(added, callers=2)
        return self._outputs[output]

    def _launch(self, kernel: str, arguments: object, options: Mapping[str, Any]) -> tuple[Any, list[bytes]]:
        code = [self._emit("machine_code"), self._source] if options.get("machine") else None
        launch = {"kernel": kernel, "arguments": arguments, "options": options}
        return call("run", RunError, program=self._compiled, machine_code=code, **launch)

    def _profile(self, kernel: str, arguments: object, options: dict[str, Any]) -> Profile:
        reply, _ = self._launch(kernel, arguments, options | {"machine": True, "no_checks": True})
        return Profile(reply["stats"], **reply["profile"])


def _show(diagnostics: Sequence[Diagnostic], callers: int = 1) -> None:
    for diagnostic in diagnostics:
        if diagnostic.severity == "warning":
            warnings.warn(CompileWarning(diagnostic), stacklevel=2 + callers)
        else:
            print(diagnostic, file=sys.stderr)
