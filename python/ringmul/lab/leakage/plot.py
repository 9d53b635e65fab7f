"""Draws t-curves under the names of the functions that ran."""

from __future__ import annotations

import io
import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ringmul.lab.leakage.campaign import Test
from ringmul.lab.leakage.script import Script
from ringmul.lab.leakage.welch import Statistic

COLUMNS = 1000  # each shows the largest |t| among its samples
HIGHEST = 100
LETTERS_ACROSS = 190  # of a function's name, in the whole width
LEVELS = 5  # of nested calls
STYLES = {Statistic.MEAN: (1, "#1f5fa8"), Statistic.VARIANCE: (-1, "#2e8b57")}  # direction, colour


def _draw_calls(axes: Axes, script: Script) -> None:
    """One row for each depth of call, but for those that only wrap the whole run."""
    steps = script.steps
    ends = [*(one.start for one in script.stretches[1:]), steps]
    row = 0
    for depth in range(max(len(one.calls) for one in script.stretches)):
        spans: list[tuple[int, int, str]] = []
        start = 0
        names = (one.calls[depth : depth + 1] for one in script.stretches)
        for name, group in itertools.groupby(zip(names, ends, strict=True), lambda pair: pair[0]):
            *_, (_, end) = group
            if name and (end - start) * COLUMNS >= steps:
                label = name[0].removeprefix("ringmul_")
                if spans and spans[-1][2] == label and (start - sum(spans[-1][:2])) * 200 < steps:
                    start = spans.pop()[0]  # calls in quick succession share a bar
                spans.append((start, end - start, label))
            start = end
        if row == LEVELS or not spans or any(length > 0.99 * steps for _, length, _ in spans):
            continue
        bars = [span[:2] for span in spans]
        axes.broken_barh(bars, (row, 0.9), facecolor="#dbe6f3", edgecolor="white", linewidth=0.5)
        for start, length, label in spans:
            room = length * LETTERS_ACROSS // steps
            label = label if len(label) <= room else label.removeprefix("mask_")
            if len(label) <= room:
                axes.text(start + length / 2, row + 0.5, label, size=7, ha="center", va="center")
        row += 1
    axes.set_ylim(max(row, 1), 0)
    axes.set_axis_off()


def _draw_curves(axes: Axes, tests: Sequence[Test]) -> None:
    """Of one pair of classes: the test of means upwards, and that of variances downwards."""
    steps = tests[0].script.step
    starts = np.unique(np.searchsorted(steps, np.linspace(0, steps[-1], COLUMNS).astype(int)))
    limits = [0.0]
    for test in tests:
        direction, judged = STYLES[test.statistic]
        for chosen, colour in (test.public, "#c8c8c8"), (~test.public, judged):
            peaks = np.maximum.reduceat(np.where(chosen, test.t, 0), starts).clip(max=HIGHEST)
            axes.fill_between(steps[starts], direction * peaks, step="post", color=colour, lw=0)
        axes.axhline(direction * test.threshold, color="#c62828", linewidth=0.8)
        limits.append(direction * min(HIGHEST, max(1.6 * test.threshold, 1.05 * test.peak)))
    axes.set_ylim(min(limits), max(limits))
    axes.set_ylabel("|t|")
    axes.yaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    axes.set_title(f"{tests[0].title}, {tests[0].traces:,} traces", loc="left", size=9)


def png(title: str, tests: Sequence[Test]) -> bytes:
    panels = [list(group) for _, group in itertools.groupby(tests, lambda test: test.title)]
    heights = [1.8, *(0.4 + 0.6 * len(panel) for panel in panels)]
    figure = Figure(figsize=(12, sum(heights)), layout="constrained")
    key = "means in blue, variances of single values in green; grey is public by design"
    figure.suptitle(f"{title}. Simulated leakage: {key}.", size=10)
    calls, *curves = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    _draw_calls(calls, tests[0].script)
    for axes, panel in zip(curves, panels, strict=True):
        _draw_curves(axes, panel)
    curves[-1].set_xlim(0, tests[0].script.steps)
    curves[-1].set_xlabel("instruction")
    curves[-1].xaxis.set_major_formatter("{x:,.0f}")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, metadata={"Software": None})
    return image.getvalue()
