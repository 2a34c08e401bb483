"""Messages, and the exceptions and warnings that carry them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

ErrorKind = Literal["bad_input", "unsupported", "limit", "bug"]


@dataclass(frozen=True, kw_only=True)
class Diagnostic:
    """A message of the compiler or the simulator. It prints as `file:line:column: severity: message`."""

    severity: Literal["error", "warning", "note", "remark"]
    message: str
    kind: str | None = None
    """Errors and findings have one."""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    notes: tuple[Diagnostic, ...] = ()

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.file, self.line, self.column) if part is not None)
        return "\n".join([f"{place} {self.severity}: {self.message}".lstrip(), *map(str, self.notes)])


@dataclass(frozen=True, kw_only=True)
class Finding(Diagnostic):
    """Something that a thread did, and that may give other results on a GPU.

    Its `kind` is the check's, such as "race" or "undefined".
    """

    group: tuple[int, int, int]
    thread: tuple[int, int, int]
    lane: int | None


class Error(Exception):
    """The base of genx's exceptions. `diagnostics` has all messages, and the other attributes are the first error's."""

    file: str | None
    line: int | None
    column: int | None
    message: str
    kind: str | None
    """Who can act on it: "bad_input", "unsupported", "limit" or "bug". A `FindingError` has its finding's kind."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)
        first = min(diagnostics, key=lambda diagnostic: diagnostic.severity != "error")
        self.file, self.line, self.column = first.file, first.line, first.column
        self.message, self.kind = first.message, first.kind

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics)).removeprefix("error: ")


class CompileError(Error):
    """The source cannot be compiled, or `ocloc` cannot make a binary of it."""


class ArgumentError(Error, TypeError, ValueError):
    """An option is wrong, or a launch does not fit its kernel."""


class RunError(Error):
    """The simulator has stopped the kernel, as at an access out of bounds. The arrays are unchanged."""


class FindingError(RunError):
    """The checks have found something in a run with `strict=True`. The `diagnostics` are the findings."""


class _Warning(UserWarning):
    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.file, self.line, self.kind = diagnostic.file, diagnostic.line, diagnostic.kind


class CompileWarning(_Warning):
    """A warning of the compiler, such as that a kernel spills. It has a `diagnostic`, a `file` and a `line`."""


class FindingWarning(_Warning):
    """A finding of the simulator's checks. Its `diagnostic` is the `Finding`, whose `file`, `line` and `kind` it has."""


def error(message: str, kind: ErrorKind = "bad_input") -> list[Diagnostic]:
    return [Diagnostic(severity="error", message=message, kind=kind)]


def read_diagnostics(records: Sequence[dict[str, Any]]) -> list[Diagnostic]:
    """Those of a worker, where each note follows what it is about."""
    read: list[Diagnostic] = []
    for record in records:
        place: dict[str, Any] = {name: value or None for name, value in (record["position"] or {}).items()}
        severity, kind = record["severity"].lower(), record["kind"] and _snake_case(record["kind"])
        diagnostic = Diagnostic(severity=severity, message=record["message"], kind=kind, **place)
        if severity == "note" and read:
            read[-1] = replace(read[-1], notes=(*read[-1].notes, diagnostic))
        else:
            read.append(diagnostic)
    return read


def read_finding(record: dict[str, Any], is_strict: bool) -> Finding:
    [diagnostic] = read_diagnostics(record["diagnostics"])
    severity = "error" if is_strict and record["is_fault"] else "warning"
    fields: dict[str, Any] = vars(diagnostic) | {"kind": _snake_case(record["kind"]), "severity": severity}
    return Finding(**fields, group=tuple(record["group"]), thread=tuple(record["thread"]), lane=record["lane"])


def _snake_case(name: str) -> str:
    return re.sub(r"\B[A-Z]", r"_\g<0>", name).lower()
