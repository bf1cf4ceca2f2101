"""Runs piglit's tests, and compares the results with the known failures."""

import argparse
import os
import re
import subprocess
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from tools import displays, drivers
from tools.piglit.catalog import PIGLIT, PLATFORMS, Test, load_tests
from tools.piglit.execute import Result, run_test
from tools.piglit.report import FailureLog, describe, is_surprise, read_known_failures, summarise
from tools.piglit.scope import Scope

CI_SAMPLE = 20
SCOPES = [scope for scope in Scope if scope != Scope.OTHER]


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is not a regular expression: {error}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/piglit", description=__doc__)
    add = parser.add_argument
    add("patterns", nargs="*", type=regex, metavar="REGEX", help="run only tests whose name matches one of these")
    add("-x", "--exclude", action="append", default=[], type=regex, metavar="REGEX", help="leave these out")
    add("--sample", nargs="?", type=int, default=1, const=CI_SAMPLE, metavar="N",
        help="run a fixed one test in N (%(const)s if not given, as CI does)")
    add("--failed", action="store_true", help="run only tests that failed when they last ran")
    add("--only", choices=[scope.value for scope in SCOPES], help="run only this part of the set")
    add("--platform", choices=list(PLATFORMS), default="glx", help="glx, the default, starts an Xvfb")
    add("--llvmpipe", action="store_true", help="run on llvmpipe, for comparison")
    add("--list", action="store_true", help="print the names and run nothing")
    add("-v", "--verbose", action="store_true", help="print the command and the output of each failure, known or not")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)), help="tests at a time (default: %(default)s)")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="for each test (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.jobs < 1 or arguments.sample < 1:
        parser.error("--jobs and --sample must be at least 1")
    return arguments


def without_window(test: Test) -> Test:
    """Piglit aborts if a test uses a window on the surfaceless platform, so there it gets a framebuffer object."""
    return replace(test, command=[*test.command, "-fbo"]) if test.command[-1] == "-auto" else test


def is_selected(test: Test, arguments: argparse.Namespace) -> bool:
    return (
        arguments.platform in test.platforms
        and arguments.only in (None, test.scope.value)
        and (not arguments.patterns or any(pattern.search(test.name) for pattern in arguments.patterns))
        and not any(pattern.search(test.name) for pattern in arguments.exclude)
        and zlib.crc32(test.name.encode()) % arguments.sample == 0
    )


@contextmanager
def test_environment(driver: drivers.Driver, platform: str) -> Iterator[dict[str, str]]:
    environment = driver.environment() | {"PIGLIT_PLATFORM": PLATFORMS[platform], "PIGLIT_SOURCE_DIR": str(PIGLIT)}
    if platform == "surfaceless":
        yield environment
    else:
        with displays.x11() as display:
            yield display.environment(environment)


def check_renderer(driver: drivers.Driver, environment: dict[str, str]) -> None:
    """Asks through piglit's own framework, so that it gets the driver that the tests will."""
    command = [str(PIGLIT / "bin/glinfo"), "-auto", "-fbo"]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True).stdout
    renderer = "".join(re.findall(r"^GL_RENDERER = (.*)", output, re.MULTILINE))
    driver.check_renderer(renderer)
    print(f"Renderer: {renderer}", flush=True)


def run_tests(
    tests: list[Test], environment: dict[str, str], known: set[str], arguments: argparse.Namespace
) -> list[Result]:
    """After an interrupt, returns the results so far."""
    results = []
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        for result in pool.map(lambda test: run_test(test, environment, arguments.timeout), tests):
            results.append(result)
            if is_surprise(result, known) or (result.failed and arguments.verbose):
                print(describe(result, arguments.verbose), flush=True)
    except KeyboardInterrupt:
        print(f"Interrupted after {len(results)} of {len(tests)} tests")
    pool.shutdown(cancel_futures=True)
    return results


def main() -> int:
    arguments = parse_arguments()
    driver = drivers.llvmpipe() if arguments.llvmpipe else drivers.tessera()
    log = FailureLog(drivers.BUILD / f"piglit/{driver.name.lower()}-failures.json")
    tests = [test for test in load_tests(arguments.jobs) if is_selected(test, arguments)]
    if arguments.failed:
        tests = [test for test in tests if test.name in log.failures]
    if arguments.platform == "surfaceless":
        tests = [without_window(test) for test in tests]
    if not tests:
        sys.exit("no test is selected")
    if arguments.list:
        print("\n".join(test.name for test in tests))
        return 0

    known = set() if arguments.llvmpipe else read_known_failures()
    with test_environment(driver, arguments.platform) as environment:
        check_renderer(driver, environment)
        results = run_tests(tests, environment, known, arguments)
    log.update(results)

    for scope in SCOPES:
        if part := [result for result in results if result.test.scope == scope]:
            print(summarise(scope.value, part))
    print(summarise("all", results))
    surprises = sum(is_surprise(result, known) for result in results)
    print(f"{surprises} results differ from the known failures")
    return 0 if surprises == 0 and len(results) == len(tests) else 1


if __name__ == "__main__":
    sys.exit(main())
