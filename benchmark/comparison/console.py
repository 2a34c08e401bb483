"""The table that is printed while measuring."""

import argparse
import statistics
from collections.abc import Iterable, Sequence

from .results import Figures, Headline, Result


def geomeans(results: Sequence[Result], options: argparse.Namespace) -> Figures:
    """Geometric means of the ratios, or of the peer's figures (whose private bytes are summed instead)."""
    means: Figures = {}
    for metric in options.metrics:
        if not (passed := [result for result in results if not result.failures and metric in result.peer]):
            continue
        values = [result.peer[metric] if options.peer_only else result.ratio(metric) for result in passed]
        summed = options.peer_only and metric == "private_bytes"
        means[metric] = sum(values) if summed else statistics.geometric_mean(values)
    return means


def format_mean(value: float, options: argparse.Namespace) -> str:
    return f"{value:.0f}" if options.peer_only else f"{value:.3f}"


def print_row(kernel: str, device: str, cells: Iterable[str], options: argparse.Namespace) -> None:
    width = 18 if options.peer_only else 19
    print(f"{kernel:20}{device:6}" + "".join(cell.rjust(width) for cell in cells), flush=True)


def print_result(result: Result, options: argparse.Namespace) -> None:
    def cell(metric: str) -> str:
        peer, ours = (f"{side[metric]:.0f}" if metric in side else "-" for side in (result.peer, result.ours))
        if options.peer_only:
            return peer
        return f"{ours}/{peer} " + ("    -" if "-" in (ours, peer) else f"{result.ratio(metric):5.2f}")

    cells = [cell(metric) for metric in options.metrics]
    if "check" in options.steps:
        cells.append("ok" if result.correct else "FAILED")
    print_row(result.kernel, result.device, cells, options)
    for failure in result.failures:
        print(f"  FAILED {failure}", flush=True)


def headlines(results: Sequence[Result], options: argparse.Namespace) -> dict[str, Headline]:
    """For each group in which both compilers' binaries ran."""
    passed = [result for result in results if not result.failures and "code" in options.steps and result.ours]
    groups = dict.fromkeys(result.group for result in passed)
    return {group: Headline.of([result for result in passed if result.group == group]) for group in groups}


def summary(results: Sequence[Result], options: argparse.Namespace) -> str:
    failed = sum(bool(result.failures) for result in results)
    line = f"{len(results) - failed} passed, {failed} failed ({', '.join(options.steps)})"
    if means := geomeans(results, options):
        title = "peer geomean (private bytes summed)" if options.peer_only else "geomean ours/peer"
        line += f"; {title}: " + ", ".join(f"{metric} {format_mean(mean, options)}" for metric, mean in means.items())
    for group, headline in headlines(results, options).items():
        line += (
            f"\n{group}, cycles with eight threads: geomean {headline.geomean:.3f}, median {headline.median:.3f},"
            f" worst {headline.worst:.3f} ({headline.worst_kernel})"
        )
    return line
