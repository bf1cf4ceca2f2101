"""Compares results with the list of known failures, and keeps them for the next run."""

import json
import shlex
import sys
from collections import Counter
from pathlib import Path

from tools.suite.result import Result, Status

MOST_OUTPUT_KEPT = 4000


def read_known_failures(path: Path) -> set[str]:
    """Blank lines separate groups. Each has its reason in # lines, then one test name a line."""
    names: set[str] = set()
    for group in path.read_text().strip().split("\n\n"):
        lines = group.strip().splitlines()
        if not lines[0].startswith("#"):
            sys.exit(f"{path}: the group that starts with '{lines[0]}' gives no reason")
        names.update(line.strip() for line in lines if not line.startswith("#"))
    return names


def is_surprise(result: Result, known_failures: set[str]) -> bool:
    """A crash or a time-out is never acceptable, and a listed test that passes has to leave the list."""
    return result.status in (Status.CRASH, Status.TIMEOUT) or result.failed != (result.name in known_failures)


def describe(result: Result, verbose: bool) -> str:
    if not result.failed:
        return f"{result.status.value}, but listed as a known failure: {result.name}"
    heading = f"{result.status.value}: {result.name}"
    if verbose:
        return f"{heading}\n$ {shlex.join(result.command)}\n{result.output[:MOST_OUTPUT_KEPT]}"
    clues = [line.strip() for line in result.output.splitlines() if line.strip() and not line.startswith("PIGLIT")]
    return f"{heading}\n    {' | '.join(clues[:2])[:200]}" if clues else heading


def summarise(title: str, results: list[Result]) -> str:
    counts = Counter(result.status for result in results)
    counted = len(results) - counts[Status.EXCLUDED]
    details = ", ".join(f"{counts[status]} {status.value}" for status in Status if status != Status.PASS)
    return f"{title}: {counts[Status.PASS]} of {counted} pass ({counts[Status.PASS] / max(counted, 1):.2%}); {details}"


class FailureLog:
    """The status and output of each test that failed when it last ran."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failures: dict[str, dict[str, str]] = json.loads(path.read_text()) if path.exists() else {}

    def update(self, results: list[Result]) -> None:
        for result in results:
            if result.failed:
                output = result.output[:MOST_OUTPUT_KEPT]
                self.failures[result.name] = {"status": result.status.value, "output": output}
            else:
                self.failures.pop(result.name, None)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(self.failures, indent=1, sort_keys=True))
