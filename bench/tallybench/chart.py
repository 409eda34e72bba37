"""Draw the chart of docs/performance.md from that page's own tables."""

import math
import re
from html import escape

from tally.common import ROOT, Failure

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/performance.svg"
# Each bar: its label, the heading above its table, and the first cells of its row.
BARS = (
    ("Merge 50 runs of a large program", "Merging", "150,000", "50 raw"),
    ("Merge 50 runs of five programs", "Merging", "150,000 x 5", "50 raw -j 2"),
    ("Merge 10 indexed profiles", "Merging", "150,000", "10 indexed -j 2"),
    ("Merge one run", "Merging", "150,000", "1 raw"),
    ("Short run and save, 1% called", "Short processes", "150,000", "1%"),
    ("Short run and save, 70% called", "Short processes", "150,000", "70%"),
    ("Train zstd on two threads", "Training", "zstd, two workers"),
    ("Train tinyxml2", "Training", "tinyxml2"),
    ("Train Lua", "Training", "Lua"),
    ("Train yaml-cpp", "Training", "yaml-cpp"),
    ("Merge 10 heap profiles", "Heap profiles", "Large", "Merge 10 runs"),
    ("Compile with a heap profile", "Heap profiles", "Large", "Compile"),
    ("llc, deep AMDGPU call graph", "AMDGPU", "llc", "calls", "4,000"),
    ("opt, 4,000 printf in one block", "AMDGPU", "opt", "printf in one block", "4,000"),
)
WIDTH, ROW, LABELS, AXIS, DOUBLING = 740, 24, 245, 325, 72


def _time(cell: str) -> float:
    """A duration, or an overhead, as something to divide."""
    if cell.endswith("%"):
        return 100 + float(cell[:-1])
    number, unit = cell.split()
    return float(number) / {"s": 1, "ms": 1000}[unit]


def _speed_up(page: str, heading: str, *keys: str) -> float:
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    for table in re.findall(r"(?m)(?:^\|.*\n)+", section):
        header, *rows = (re.findall(r"\| (.*?) *(?=\|)", x) for x in table.splitlines())
        for row in rows:
            if tuple(row[: len(keys)]) == keys:
                cells = dict(zip(header, row, strict=True))
                return _time(cells["Stock"]) / _time(cells["Tally"])
    raise Failure(f"{PAGE} has no row '{' | '.join(keys)}' under '{heading}'")


def draw() -> str:
    page, bottom = PAGE.read_text(), (len(BARS) + 2) * ROW
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
        f'height="{bottom + ROW}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="10" y="{ROW}" font-weight="bold">'
        "Speed-up over stock LLVM 22.1.8, in CPU time</text>",
    ]
    for power in range(-1, 6):
        x = AXIS + power * DOUBLING
        colour = "#ddd" if power else "black"
        parts += [
            f'<path d="M{x} {2 * ROW - 6}V{bottom}" stroke="{colour}"/>',
            f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{2**power}x</text>',
        ]
    for number, (label, *where) in enumerate(BARS):
        ratio, y = _speed_up(page, *where), (number + 2) * ROW
        end = AXIS + round(math.log2(ratio) * DOUBLING)
        text = f"{ratio:.1f}x" if ratio > 2 else f"{ratio:.2f}x"
        colour = "#2a6fb0" if ratio >= 1 else "#c8553d"
        parts += [
            f'<text x="{LABELS}" y="{y + 13}" text-anchor="end">{escape(label)}</text>',
            f'<path d="M{AXIS} {y}H{end}v17H{AXIS}z" fill="{colour}"/>',
            f'<text x="{max(end, AXIS) + 5}" y="{y + 13}">{text}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
