"""Selects tests by the command line, runs them in parallel and reports on them."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tools import drivers
from tools.options import is_in_sample, positive, regex
from tools.suite.known import KnownResults
from tools.suite.report import FailureLog, describe, summarise
from tools.suite.result import Result, Status

DEFAULT_SAMPLE = 20

Job = TypeVar("Job")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("patterns", nargs="*", type=regex, metavar="REGEX", help="run only tests whose name matches one of these")
    add("-x", "--exclude", action="append", default=[], type=regex, metavar="REGEX", help="leave these out")
    add("--sample", nargs="?", type=positive, default=1, const=DEFAULT_SAMPLE, metavar="N",
        help="run a fixed one test in N (%(const)s if not given)")
    add("--failed", action="store_true", help="run only tests that failed when they last ran")
    add("--known", action="store_true", help="run only tests that are listed as known failures or skips")
    add("--llvmpipe", dest="driver", action="store_const", const=drivers.llvmpipe, default=drivers.tessera,
        help="run on conda-forge's llvmpipe, for comparison")
    add("--debian-llvmpipe", dest="driver", action="store_const", const=drivers.debian_llvmpipe,
        help="run on Debian's llvmpipe, which has OpenGL ES")
    add("--sanitized", dest="driver", action="store_const", const=drivers.sanitized_tessera,
        help="run on the tree that 'scripts/sanitize address' builds")
    add("--list", action="store_true", help="print the names and run nothing")
    add("-v", "--verbose", action="store_true", help="print the command and the output of each failure, known or not")
    add("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="at a time (default: %(default)s)")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="for each test (default: %(default)s)")


class Run:
    """One run of one suite, whose known failures and skips are in tests/SUITE/."""

    def __init__(self, suite: str, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.driver: drivers.Driver = arguments.driver()
        self.log = FailureLog(drivers.BUILD / f"{suite}/{arguments.driver.__name__}-failures.json")
        # On a peer, the lists serve only to show where it differs in the tests that Tessera does not pass.
        uses_lists = self.driver.name == "Tessera" or arguments.known
        self.known = KnownResults.read(drivers.ROOT / "tests" / suite) if uses_lists else KnownResults()

    def selects(self, name: str) -> bool:
        arguments = self.arguments
        return (
            (not arguments.patterns or any(pattern.search(name) for pattern in arguments.patterns))
            and not any(pattern.search(name) for pattern in arguments.exclude)
            and is_in_sample(name, arguments.sample)
            and (not arguments.failed or name in self.log.failures)
            and (not arguments.known or self.known.expected(name) != Status.PASS)
        )

    def check_selection(self, names: Sequence[str]) -> None:
        """Exits if there is nothing to run, or the names are all that is wanted."""
        if not names:
            sys.exit("no test is selected")
        if self.arguments.list:
            print("\n".join(names))
            sys.exit(0)

    def check_renderer(self, renderer: str) -> None:
        self.driver.check_renderer(renderer)
        print(f"Renderer: {renderer}", flush=True)

    def run(self, jobs: Iterable[Job], run_job: Callable[[Job], list[Result]]) -> int:
        """Returns the exit status. After an interrupt, it reports the results so far."""
        results: list[Result] = []
        is_complete = True
        pool = ThreadPoolExecutor(self.arguments.jobs)
        try:
            for batch in pool.map(run_job, jobs):
                results += batch
                for result in batch:
                    if self.known.is_surprise(result) or (result.failed and self.arguments.verbose):
                        print(describe(result, self.known.expected(result.name), self.arguments.verbose), flush=True)
        except KeyboardInterrupt:
            print(f"Interrupted after {len(results)} tests")
            is_complete = False
        pool.shutdown(wait=False, cancel_futures=True)
        self.log.update(results, self.known)

        for part in sorted({result.part for result in results}):
            print(summarise(part, [result for result in results if result.part == part]))
        print(summarise("all", results))
        surprises = sum(self.known.is_surprise(result) for result in results)
        print(f"{surprises} results differ from the known ones")
        return 0 if surprises == 0 and is_complete else 1
