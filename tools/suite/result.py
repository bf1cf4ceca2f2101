"""The outcome of one test."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass


class Status(enum.Enum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"
    CRASH = "crash"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Result:
    name: str
    part: str  # Each part of a suite has a line in the summary.
    status: Status
    output: str = ""
    command: Sequence[str] = ()  # Runs this test alone.

    @property
    def failed(self) -> bool:
        return self.status not in (Status.PASS, Status.SKIP)
