"""The tables and the plot in docs/reference/benchmark.md. Needs matplotlib."""

import re
import statistics
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .results import ADDED_MOVES, DPAS_BUSY, HEADLINE, Headline, Result

COLUMNS = {HEADLINE: "cycles, eight threads", "cycles_one_thread": "cycles, one thread", "instructions": "instructions"}
PLOTTED = {HEADLINE: "o", "cycles_one_thread": "x"}
PLOT = "benchmark.svg"
OVERVIEW = "benchmark-overview.svg"
GENERATED = re.compile(r"(?<=<!-- compare.py --publish writes from here -->\n).*(?=<!-- to here -->)", re.DOTALL)

Grouped = dict[str, list[Result]]


def mean_ratio(results: Sequence[Result], metric: str) -> float:
    return statistics.geometric_mean(result.ratio(metric) for result in results)


def cells(result: Result, metric: str) -> str:
    return f"{result.ours[metric]:.0f} / {result.peer[metric]:.0f} | {result.ratio(metric):.2f}"


def last_cell(result: Result) -> str:
    if DPAS_BUSY in result.ours:
        return f"{result.ours[DPAS_BUSY]:.0%} / {result.peer[DPAS_BUSY]:.0%}"
    if result.is_mlir:
        return ""
    bound = f"{result.ours['pipe_bound']:.0f}"
    return f"**{bound}**" if result.is_near_bound else bound


def markdown(rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"


def headlines(by_group: Grouped) -> str:
    rows = [["Cycles with eight threads", "geometric mean", "median", "worst"], ["---", "--:", "--:", "---"]]
    for group, results in by_group.items():
        line = Headline.of(results)
        rows += [[group, f"**{line.geomean:.2f}**", f"{line.median:.2f}", f"{line.worst:.2f}, `{line.worst_kernel}`"]]
    return markdown(rows)


def table(group: str, results: Sequence[Result]) -> str:
    spills = any(result.ours["private_bytes"] or result.peer["private_bytes"] for result in results)
    columns = COLUMNS | ({"private_bytes": "private and spilled bytes"} if spills else {})
    last = "`dpas` busy in the loop" if results[0].is_mlir else "our pipe bound"
    rows = [["Kernel", *(f"{title} | ratio" for title in columns.values()), "added moves", last]]
    rows += [["---", *["--: | --:"] * len(columns), "--:", "--:"]]
    for result in results:
        own = [f"{round(result.ours[ADDED_MOVES])}", last_cell(result)]
        rows += [[f"`{result.kernel}`", *(cells(result, metric) for metric in columns), *own]]
    rows += [["geometric mean", *(f"| **{mean_ratio(results, metric):.2f}**" for metric in columns), "", ""]]
    return f"### {group}\n\n{markdown(rows)}" + ("" if spills else "Neither compiler spills.\n\n")


def plot(by_device: Grouped, path: Path) -> None:
    kernels = sorted({result.kernel for results in by_device.values() for result in results})
    figure = Figure(figsize=(1.5 + 3.5 * len(by_device), 1.5 + 0.22 * len(kernels)), layout="constrained")
    panels = figure.subplots(1, len(by_device), sharex=True, sharey=True, squeeze=False)[0]
    for panel, (device, results) in zip(panels, by_device.items(), strict=True):
        rows = [kernels.index(result.kernel) for result in results]
        for metric, marker in PLOTTED.items():
            panel.plot([result.ratio(metric) for result in results], rows, marker, label=COLUMNS[metric])
        panel.axvline(1, color="black", linewidth=1)
        panel.grid(color="0.9")
        panel.set_yticks(range(len(kernels)), kernels)
        panel.set(xlabel=f"genx / Intel on {device} (lower is better)", ylim=(len(kernels) - 0.5, -0.5))
        panel.legend(loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    save(figure, path)


def overview(by_group: Grouped, path: Path) -> None:
    """The README's picture: a row for each group, with a dot for each kernel."""
    figure = Figure(figsize=(8, 0.7 + 0.22 * len(by_group)), layout="constrained")
    panel = figure.subplots()
    rows, ratios = zip(*((row, it.ratio(HEADLINE)) for row, each in enumerate(by_group.values()) for it in each))
    means = [mean_ratio(results, HEADLINE) for results in by_group.values()]
    panel.plot(ratios, rows, "o", alpha=0.4, markeredgewidth=0, label="a kernel")
    panel.plot(means, range(len(means)), "D", color="C3", label="geometric mean")
    panel.axvline(1, color="black", linewidth=1)
    panel.set_yticks(
        range(len(by_group)), [group if "," in group else f"{group}, ESIMD, LLVM IR" for group in by_group]
    )
    panel.set(xlabel="estimated cycles, genx / Intel's compiler (lower is better)", ylim=(len(by_group) - 0.5, -0.5))
    figure.legend(loc="center left", bbox_to_anchor=(1, 0.6), frameon=False)
    save(figure, path)


def save(figure: Figure, path: Path) -> None:
    # Text stays text, and the same figures give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": PLOT}):
        figure.savefig(path, bbox_inches="tight", metadata={"Date": None})


def publish(results: Sequence[Result], page: Path) -> None:
    """Rewrites the marked part of `page`, and the plots beside it."""
    by_device: Grouped = {}
    by_group: Grouped = {}
    for result in sorted(results, key=lambda result: "" if result.is_held_out else f".{result.language}"):
        by_device.setdefault(result.device, []).append(result)
        by_group.setdefault(result.group, []).append(result)
    text = f"\n{headlines(by_group)}"
    text += f"![Each kernel's cycles with genx, divided by those with Intel's compiler]({PLOT})\n\n"
    text += "".join(table(group, each) for group, each in by_group.items())
    written, parts = GENERATED.subn(lambda _: text, page.read_text())
    if not parts:
        raise SystemExit(f"{page} lacks the comments that mark where the tables go")
    plot(by_device, page.with_name(PLOT))
    overview(by_group, page.with_name(OVERVIEW))
    page.write_text(written)
