"""Draws the chart of docs/performance.md: `cargo xtask bench --json | python3 bench/chart.py > docs/chart.svg`."""

from __future__ import annotations

import json
import math
import sys
from html import escape
from typing import Any

Row = dict[str, Any]

WIDTH, LEFT, DECADE, LINE = 720, 110, 90, 20
OUR_COLOR, PEER_COLOR = "#d9363e", "#8a94a6"
TICKS = {1e-5: "10 µs", 1e-4: "100 µs", 1e-3: "1 ms", 1e-2: "10 ms", 1e-1: "100 ms", 1.0: "1 s"}
PANELS = {
    "first cut": "First cut, from arrays to arrays: meshblade (red) and the fastest peer (grey)",
    "prepared cut": "Prepared cut, of a mesh that the library already holds",
}


def x_of(seconds: float) -> float:
    """A logarithmic axis."""
    return LEFT + 20 + DECADE * math.log10(seconds / min(TICKS))


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw_row(row: Row, y: int) -> list[str]:
    ours, theirs = x_of(row["ours"]), x_of(row["theirs"])
    return [
        text(LEFT - 10, y + 4, row["case"], "end"),
        f'<path d="M{ours:.0f} {y}H{theirs:.0f}" stroke="#b8bfcc" stroke-width="2"/>',
        f'<circle cx="{theirs:.0f}" cy="{y}" r="5" fill="{PEER_COLOR}"/>',
        f'<circle cx="{ours:.0f}" cy="{y}" r="5" fill="{OUR_COLOR}"/>',
        text(max(ours, theirs) + 10, y + 4, f"{row['ratio']:.1f}× {row['note']}"),
    ]


def draw_panel(title: str, rows: list[Row], top: int) -> tuple[list[str], int]:
    """Returns its shapes, and where the next panel starts."""
    bottom = top + 40 + LINE * len(rows)
    shapes = [text(12, top + 22, title)]
    for seconds, label in TICKS.items():
        x = x_of(seconds)
        shapes += [f'<path d="M{x:.0f} {top + 34}V{bottom}" stroke="#dde1e8"/>', text(x, bottom + 16, label, "middle")]
    for number, row in enumerate(rows):
        shapes += draw_row(row, top + 48 + LINE * number)
    return shapes, bottom + 28


def draw(rows: list[Row]) -> str:
    rows = [row for row in rows if row["beside"] == "the fastest peer" and not row["model"]]
    shapes: list[str] = []
    height = 0
    for work, title in PANELS.items():
        panel, height = draw_panel(title, [row for row in rows if row["work"] == work], height)
        shapes += panel
    size = f'width="{WIDTH}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *shapes, "</svg>"])


if __name__ == "__main__":
    print(draw(json.load(sys.stdin)["rows"]))
