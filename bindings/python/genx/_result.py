"""What a run has found and measured."""

from __future__ import annotations

import html
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._diagnostics import Finding


class Profile:
    """Where the cycles of the machine code go, by line of the source.

    It prints as a table, and shows itself as a page in a notebook. Cycles are a model's estimates for one execution unit.
    """

    def __init__(self, stats: dict[str, Any], table: str, html: str) -> None:
        self.stats = stats
        """What `genx-run --machine --stats` writes."""
        self.html = html
        """A whole page, with each line of the source beside its instructions."""
        self._table = table

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file."""
        Path(path).write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return self._table.rstrip()

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart. Without a base, its links would load the notebook.
        page = self.html.replace("<title>", "<base href=about:srcdoc><title>", 1)
        style = "width: 100%; height: 40em; border: none; resize: vertical"
        return f'<iframe sandbox="allow-same-origin" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Result:
    """What `Program.run` gives. The kernel's results are in its arrays."""

    def __init__(
        self, findings: list[Finding], printed: str, stats: dict[str, Any], measure: Callable[[], Profile]
    ) -> None:
        self.findings = findings
        """What the checks have found."""
        self.printed = printed
        """What the kernel has printed."""
        self.stats = stats
        """What `genx-run --stats` writes, such as the number of executed `instructions`."""
        self._measure = measure
        self._profile: Profile | None = None

    @property
    def profile(self) -> Profile:
        """Where the cycles go. It needs `ocloc`.

        Unless the run had `machine=True`, the first use runs the machine code, on copies of the arguments as they were.
        """
        # Before Python 3.12, `cached_property` has one lock for all results, so threads would measure in turn.
        self._profile = self._profile or self._measure()
        return self._profile

    @property
    def cycles(self) -> int:
        """The estimated cycles of all threads on one execution unit, eight at a time. It comes from `profile`."""
        return int(self.profile.stats["cycles"])

    def __repr__(self) -> str:
        return f"<genx.Result: {self.stats['instructions']} instructions, {len(self.findings)} findings>"
