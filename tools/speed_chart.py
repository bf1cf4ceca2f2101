"""Draws docs/speed.svg from the first table of docs/performance.md that has a Ratio column."""

import argparse
import itertools
import re
import sys
from html import escape

from tools.drivers import ROOT

TABLE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/speed.svg"

WIDTH, LEFT, RIGHT, TOP, BOTTOM, ROW = 720, 124, 60, 78, 34, 17

# The chart has a background of its own, since a page's theme need not be the one that the browser reports.
STYLE = """
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 16px; font-weight: 600 }
.note { fill: #59636e }
.paper { fill: #ffffff; stroke: #d1d9e0 }
.rule { stroke: #d1d9e0 }
.peer { stroke: #1f2328; stroke-dasharray: 3 3 }
.bar { fill: #3b9fb3 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 }
  .note { fill: #9198a1 }
  .paper { fill: #0d1117; stroke: #3d444d }
  .rule { stroke: #3d444d }
  .peer { stroke: #e6edf3 }
}
"""


def read_ratios(page: str) -> dict[str, float]:
    """By scene. A row that names none, such as that of the mean, is left out."""
    lines = itertools.dropwhile(lambda line: "| Ratio |" not in line, page.splitlines())
    rows = [[cell.strip() for cell in line.split("|")] for line in itertools.takewhile(str.strip, lines)]
    ratios = {}
    for row in rows:
        if scene := re.fullmatch(r"`(.+)`", row[1]):
            ratio = re.fullmatch(r"\**(\d+(?:\.\d+)?)x\**", row[rows[0].index("Ratio")])
            if not ratio:
                sys.exit(f"{TABLE}: the ratio of {row[1]} is not a number such as 4.7x")
            ratios[scene[1]] = float(ratio[1])
    return ratios or sys.exit(f"{TABLE} has no table of scenes with a Ratio column")


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" class="{style}">{escape(words)}</text>'


def draw(ratios: dict[str, float]) -> str:
    largest = max(ratios.values())
    scale = (WIDTH - LEFT - RIGHT) / largest
    foot = TOP + ROW * len(ratios)
    title = "Tessera's speed, as a multiple of llvmpipe's"

    def upright(ratio: float, style: str) -> str:
        return f'<path d="M{LEFT + ratio * scale:.0f}.5 {TOP - 4}V{foot + 2}" class="{style}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{foot + BOTTOM}" '
        f'viewBox="0 0 {WIDTH} {foot + BOTTOM}" role="img">',
        f"<title>{escape(title)}</title><style>{STYLE}</style>",
        f'<rect x="0.5" y="0.5" width="{WIDTH - 1}" height="{foot + BOTTOM - 1}" rx="6" class="paper"/>',
        text(20, 29, title, style="title"),
        text(20, 48, f"{len(ratios)} benchmarks; longer is better", style="note"),
        text(LEFT + scale, TOP - 9, "llvmpipe", "middle", "note"),
    ]
    step = 2 if largest < 20 else 5 * round(largest / 30 + 0.5)
    for tick in range(0, int(largest) + 1, step):
        parts += [upright(tick, "rule"), text(LEFT + tick * scale, foot + 18, f"{tick}x", "middle", "note")]
    for index, (scene, ratio) in enumerate(sorted(ratios.items(), key=lambda each: -each[1])):
        y = TOP + ROW * index
        parts += [
            text(LEFT - 8, y + 12, scene, "end"),
            f'<rect x="{LEFT}" y="{y + 2}" width="{ratio * scale:.0f}" height="{ROW - 5}" rx="2" class="bar"/>',
            text(LEFT + ratio * scale + 5, y + 12, f"{ratio:.1f}x"),
        ]
    return "\n".join([*parts, upright(1, "peer"), "</svg>\n"])


def main() -> None:
    argparse.ArgumentParser(prog="scripts/speed-chart", description=__doc__).parse_args()
    CHART.write_text(draw(read_ratios(TABLE.read_text())))


if __name__ == "__main__":
    main()
