"""The outcome of one test."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass


class Status(enum.Enum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"  # Of a required feature, and so a failure.
    CRASH = "crash"
    TIMEOUT = "timeout"
    EXCLUDED = "excluded"  # It turned out to need something beyond the set, and is not counted.


@dataclass(frozen=True)
class Result:
    name: str
    part: str  # Each part of a suite has a line in the summary.
    status: Status
    output: str = ""
    command: Sequence[str] = ()  # Runs this test alone.

    @property
    def failed(self) -> bool:
        return self.status not in (Status.PASS, Status.EXCLUDED)
