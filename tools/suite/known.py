"""The lists of the tests that are known to fail or to skip, and what counts as a surprise against them."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from tools.suite.result import Result, Status


def read_list(path: Path) -> re.Pattern[str]:
    """Blank lines separate groups. Each has its reason in # lines, then one name a line, in which * is any text."""
    names: list[str] = []
    for group in path.read_text().strip().split("\n\n"):
        lines = group.strip().splitlines()
        if not lines[0].startswith("#"):
            sys.exit(f"{path}: the group that starts with '{lines[0]}' gives no reason")
        names += [line.strip() for line in lines if not line.startswith("#")]
    return re.compile("|".join(re.escape(name).replace(r"\*", ".*") for name in names))


@dataclass(frozen=True)
class KnownResults:
    failures: re.Pattern[str] | None = None
    skips: re.Pattern[str] | None = None  # Without this list, any test may skip.

    @staticmethod
    def read(folder: Path) -> "KnownResults":
        skips = folder / "known_skips.txt"
        return KnownResults(read_list(folder / "known_failures.txt"), read_list(skips) if skips.exists() else None)

    def expected(self, name: str) -> Status:
        if self.failures and self.failures.fullmatch(name):
            return Status.FAIL
        return Status.SKIP if self.skips and self.skips.fullmatch(name) else Status.PASS

    def is_surprise(self, result: Result) -> bool:
        """A crash or a time-out is never acceptable, and a listed test that passes has to leave its list."""
        expected = self.expected(result.name)
        may_skip = self.skips is None and expected == Status.PASS
        return result.status != expected and not (result.status == Status.SKIP and may_skip)

    def is_failure(self, result: Result) -> bool:
        return result.failed or (result.status == Status.SKIP and self.is_surprise(result))
