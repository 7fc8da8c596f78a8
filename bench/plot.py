#!/usr/bin/env python3
"""Draws throughput against size from cltick-bench's JSON: one panel for each device and case."""

import argparse
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from results import Result, load

STYLES = {
    "cltick": ("cltick", "#d1342f"),
    "cub": ("CUB", "#2e8b3d"),
    "boost": ("Boost.Compute", "#2a6fb8"),
    "pyopencl": ("PyOpenCL", "#c98a00"),
    "tbb": ("C++ on TBB", "#8056b3"),
    "highway": ("Highway VQSort", "#149a9a"),
    "highway-all": ("VQSort on all cores", "#0b5252"),
}
PANEL_INCHES = (3.1, 2.7)


def draw_panel(axes: Axes, results: list[Result]) -> None:
    """Every line counts the same bytes, those that the job must move."""
    floor = [(r.items, r.bytes / best.median_ns) for r in results if (best := r.best("floor"))]
    if floor:
        axes.plot(*zip(*floor), color="#888888", linestyle="--", linewidth=1, label="memory floor")
    for contender, (label, color) in STYLES.items():
        points = [
            (result.items, result.bytes / timing.median_ns)
            for result in results
            for timing in result.timings
            if timing.contender == contender
        ]
        if points:
            width = 2.2 if contender == "cltick" else 1.2
            axes.plot(*zip(*points), ".-", color=color, linewidth=width, label=label)
    axes.set_xscale("log", base=2)
    axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
    axes.set_xlabel("items")
    axes.grid(color="#e6e6e6")
    axes.spines[["top", "right"]].set_visible(False)


def draw(results: list[Result], cases: list[str]) -> Figure:
    devices = list(dict.fromkeys(result.device for result in results))
    size = (PANEL_INCHES[0] * len(cases), PANEL_INCHES[1] * len(devices))
    figure = Figure(figsize=size, layout="constrained")
    for device, row in zip(devices, figure.subfigures(len(devices), squeeze=False).flat):
        row.suptitle(device, parse_math=False)
        panels = row.subplots(1, len(cases), squeeze=False)[0]
        for case, axes in zip(cases, panels):
            chosen = [r for r in results if (r.device, r.case) == (device, case)]
            draw_panel(axes, sorted(chosen, key=lambda result: result.items))
            axes.set_title(case.replace(",", ", "))
        lines = {line.get_label(): line for axes in panels for line in axes.get_lines()}
        panels[0].set_ylabel("GB/s")
        panels[-1].legend(
            lines.values(), lines, frameon=False, loc="upper left", bbox_to_anchor=(1, 1)
        )
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="from cltick-bench --json")
    parser.add_argument("-o", "--output", type=Path, required=True, help="an .svg or .png file")
    parser.add_argument("--case", action="append", help="default: u32 scan, compact, reduce, sort")
    arguments = parser.parse_args()
    cases = arguments.case or ["scan,u32", "compact,u32", "reduce,u32", "sort,u32"]
    results = [result for result in load(arguments.files) if result.case in cases]
    if not results:
        raise SystemExit(f"no results for {' or '.join(cases)}")
    # Text stays text, and the same results give the same file.
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "cltick", "font.size": 9})
    figure = draw(results, [case for case in cases if any(r.case == case for r in results)])
    figure.savefig(arguments.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
