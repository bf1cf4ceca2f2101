"""Decides whether two drivers drew the same picture."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools.bench import BENCH

# A pixel's difference is that of its worst channel, out of 255.
MOST_MEAN_DIFFERENCE = 2.0
MOST_SHARE_FAR_APART = 0.01


@dataclass(frozen=True)
class Difference:
    mean: float
    share_far_apart: float

    @staticmethod
    def parse(report: dict[str, str]) -> "Difference":
        return Difference(float(report["mean_difference"]), float(report["share_far_apart"]))

    @property
    def is_small(self) -> bool:
        return self.mean <= MOST_MEAN_DIFFERENCE and self.share_far_apart <= MOST_SHARE_FAR_APART

    def __str__(self) -> str:
        verdict = "agree" if self.is_small else "DIFFER"
        return f"{verdict} (mean {self.mean:.2f}, {self.share_far_apart:.2%} far apart)"


def compare(first: Path, second: Path) -> Difference:
    output = subprocess.run([BENCH, "compare", first, second], check=True, stdout=subprocess.PIPE, text=True).stdout
    return Difference.parse(dict(line.split() for line in output.splitlines()))
