"""Draws the chart of docs/performance.md: `cargo xtask bench --json | python3 bench/chart.py > docs/chart.svg`."""

from __future__ import annotations

import json
import math
import sys
from html import escape
from typing import Any

LEFT, DECADE, ROW = 130, 92, 22
COLORS = ("#d9363e", "#8a94a6")


def x_of(seconds: float) -> float:
    """A logarithmic axis, from ten microseconds."""
    return LEFT + DECADE * math.log10(seconds / 1e-5)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(rows: list[dict[str, Any]]) -> str:
    bottom = 44 + ROW * len(rows)
    parts = [text(12, 22, "Cut, cap and export both pieces: meshblade (red) and the fastest peer (grey)")]
    for power, label in enumerate(["10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s"]):
        x = LEFT + DECADE * power
        parts += [f'<path d="M{x} 36V{bottom}" stroke="#dde1e8"/>', text(x, bottom + 16, label, "middle")]
    for at, row in enumerate(rows):
        y, ends = 52 + ROW * at, [x_of(row["ours"]), x_of(row["theirs"])]
        parts.append(f'<path d="M{ends[0]:.0f} {y}H{ends[1]:.0f}" stroke="#b8bfcc" stroke-width="2"/>')
        parts += [f'<circle cx="{x:.0f}" cy="{y}" r="5" fill="{fill}"/>' for x, fill in zip(ends, COLORS, strict=True)]
        peer = f"{row['ratio']:.0f}× {row['beside'].split(',')[0]}"
        parts += [text(LEFT - 10, y + 4, row["case"], "end"), text(ends[1] + 10, y + 4, peer)]
    size = f'width="660" height="{bottom + 28}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *parts, "</svg>"])


if __name__ == "__main__":
    print(draw([row for row in json.load(sys.stdin)["rows"] if row["beside"].endswith("the fastest")]))
