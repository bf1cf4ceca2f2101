"""Times cases on both drivers, compares their pictures, and prints the worst ratios first."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tools import pictures
from tools.sweep.excuses import find_reason
from tools.sweep.player import CaseError, Player


@dataclass(frozen=True)
class Row:
    case: str
    theirs: float
    ours: float
    difference: pictures.Difference
    excuse: str | None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def __str__(self) -> str:
        note = "" if self.difference.is_small else f"  ({self.excuse})" if self.excuse else f"  {self.difference}"
        return f"{self.ratio:7.2f}x {1000 * self.theirs:12.2f} {1000 * self.ours:12.2f}  {self.case}{note}"


def print_means(rows: list[Row]) -> None:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.case.split("/")[0]].append(row)

    def mean(some: list[Row], size: str = "") -> float:
        ratios = [row.ratio for row in some if row.case.endswith(size)]
        return statistics.geometric_mean(ratios) if ratios else 0

    print(f"\n{'geometric means':<20} {'cases':>6} {'slower':>6} {'small':>8} {'large':>8} {'all':>8}")
    for group, some in [*sorted(groups.items(), key=lambda item: mean(item[1])), ("all", rows)]:
        means = (mean(some, size) for size in ("/small", "/large", ""))
        columns = " ".join(f"{value:7.2f}x" if value else " " * 8 for value in means)
        print(f"{group:<20} {len(some):6} {sum(row.ratio < 1 for row in some):6} {columns}")


def race(cases: list[str], theirs: Player, ours: Player, picture: Path) -> bool:
    """Returns whether Tessera ran every case, and drew what it should."""
    rows, unmatched, failures = [], [], []
    for case in cases:
        try:
            our_time = ours.time(case)
        except CaseError as error:
            failures.append(f"FAILED: {case}: {error}")
            continue
        try:
            their_time = theirs.time(case)
        except CaseError as error:
            unmatched.append(f"{'':>8} {'':>12} {1000 * our_time:12.2f}  {case}  (llvmpipe: {error})")
            continue
        theirs.ask(f"save {picture}")
        difference = pictures.Difference.parse(dict(ours.ask(f"compare {picture}")))
        rows.append(Row(case, their_time, our_time, difference, find_reason(case, difference, theirs.title)))

    print(f"{theirs.title}\n{ours.title}\n\n{'ratio':>8} {'llvmpipe µs':>12} {'Tessera µs':>12}  case")
    print(*sorted(rows, key=lambda row: row.ratio), *unmatched, sep="\n")
    if rows:
        print_means(rows)
    failures += [f"DIFFERS: {row.case}" for row in rows if not row.difference.is_small and not row.excuse]
    print("", *failures, sep="\n")
    return not failures
