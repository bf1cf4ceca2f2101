"""Runs the must-pass lists of the Khronos CTS, and compares the results with the known failures."""

import argparse
import os
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from tools import displays
from tools.cts.execute import Glcts
from tools.cts.packages import PACKAGES, Package
from tools.suite.run import Run, add_options

# Enough that starting a process costs little, and few enough that all cores stay busy to the end.
MOST_CASES_IN_A_BATCH = 200


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/cts", description=__doc__)
    parser.add_argument("glcts", type=Path, metavar="GLCTS", help="the CTS's program, built for EGL")
    add_options(parser)
    parser.add_argument("--all", action="store_true", help="add the lists of KHR-Single-GL46 and KHR-GLES")
    parser.add_argument("--x11", action="store_true", help="start an Xvfb, for a GLCTS that was built for X11")
    arguments = parser.parse_intermixed_args()
    if not arguments.glcts.is_file() or not os.access(arguments.glcts, os.X_OK):
        parser.error(f"{arguments.glcts} is not a program")
    return arguments


def batches(selection: dict[Package, list[str]], jobs: int) -> list[tuple[Package, list[str]]]:
    size = min(MOST_CASES_IN_A_BATCH, sum(map(len, selection.values())) // jobs + 1)
    return [
        (package, cases[first:first + size])
        for package, cases in selection.items()
        for first in range(0, len(cases), size)
    ]


def main() -> int:
    arguments = parse_arguments()
    run = Run("cts", arguments)
    program = arguments.glcts.absolute()
    packages = [package for package in PACKAGES if package.is_default or arguments.all]
    selection = {package: list(filter(run.selects, package.read_cases(program))) for package in packages}
    run.check_selection([case for cases in selection.values() for case in cases])
    if arguments.x11 or arguments.all:
        run.known = replace(run.known, skips=None)  # That list is for the default packages, with no windows.
    with displays.x11() if arguments.x11 else nullcontext() as display:
        headless = run.driver.environment()
        glcts = Glcts(program, display.environment(headless) if display else headless, arguments.timeout)
        # The tests of EGL have no context of their own to ask.
        run.check_renderer(glcts.renderer(PACKAGES[0] if selection[PACKAGES[0]] else PACKAGES[1]))
        return run.run(batches(selection, arguments.jobs), lambda batch: glcts.run(*batch))


if __name__ == "__main__":
    sys.exit(main())
