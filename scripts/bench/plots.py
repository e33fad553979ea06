"""Draws a suite's medians."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from races import Result

OURS = "#c2410c"
THEIRS = "#94a3b8"


def draw(results: list[Result], file: Path) -> None:
    """One panel a case, each on its own linear scale, so that bars compare as they look."""
    bars = [len(result.medians) for result in results]
    figure = Figure(figsize=(6.5, 0.24 * sum(bars) + 0.35 * len(results)), layout="constrained")
    grid = figure.add_gridspec(len(results), 1, height_ratios=bars)
    for row, result in enumerate(results):
        axes = figure.add_subplot(grid[row])
        colours = [OURS] + [THEIRS] * (len(result.medians) - 1)
        drawn = axes.barh(list(result.medians), list(result.medians.values()), color=colours)
        axes.bar_label(drawn, fmt=f"%.4g {result.unit}", padding=3, fontsize=8)
        axes.set_title(result.title, loc="left", fontsize=9, fontweight="bold")
        axes.set_xlim(0, 1.25 * max(result.medians.values()))
        axes.set_xticks([])
        axes.set_frame_on(False)
        axes.tick_params(length=0, labelsize=8)
        axes.invert_yaxis()
    file.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "gatun"}):
        figure.savefig(file, metadata={"Date": None})
