"""Describes results, and keeps the failures for the next run."""

import json
import shlex
from collections import Counter
from pathlib import Path

from tools.suite.known import KnownResults
from tools.suite.result import Result, Status

MOST_OUTPUT_KEPT = 4000


def describe(result: Result, expected: Status, verbose: bool) -> str:
    listing = "" if expected in (Status.PASS, result.status) else f", but listed as a known {expected.value}"
    heading = f"{result.status.value}{listing}: {result.name}"
    if result.status == Status.PASS:
        return heading
    if verbose:
        return f"{heading}\n$ {shlex.join(result.command)}\n{result.output[:MOST_OUTPUT_KEPT]}"
    clues = [line.strip() for line in result.output.splitlines() if line.strip() and not line.startswith("PIGLIT")]
    return f"{heading}\n    {' | '.join(clues[:2])[:200]}" if clues else heading


def summarise(title: str, results: list[Result]) -> str:
    counts = Counter(result.status for result in results)
    passes, ran = counts[Status.PASS], len(results) - counts[Status.SKIP]
    details = ", ".join(f"{counts[status]} {status.value}" for status in Status if status != Status.PASS)
    return f"{title}: {passes} of {ran} that ran pass ({passes / max(ran, 1):.2%}); {details}"


class FailureLog:
    """The status and output of each test that failed, or skipped unexpectedly, when it last ran."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failures: dict[str, dict[str, str]] = json.loads(path.read_text()) if path.exists() else {}

    def update(self, results: list[Result], known: KnownResults) -> None:
        for result in results:
            if known.is_failure(result):
                output = result.output[:MOST_OUTPUT_KEPT]
                self.failures[result.name] = {"status": result.status.value, "output": output}
            else:
                self.failures.pop(result.name, None)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(self.failures, indent=1, sort_keys=True))
