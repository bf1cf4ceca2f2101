"""Runs piglit's tests, and compares the results with the known failures and skips."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tools import displays, drivers
from tools.piglit.catalog import PIGLIT, Test, load_tests
from tools.piglit.execute import run_test
from tools.piglit.parts import Part
from tools.suite.run import Run, add_options

# Our names for piglit's. On the first, OpenGL goes through GLX, and the tests of EGL use X11.
PLATFORMS = {"glx": "mixed_glx_egl", "surfaceless": "surfaceless_egl"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/piglit", description=__doc__)
    add_options(parser)
    parser.add_argument("--only", choices=[part.value for part in Part], help="run only this part of the tests")
    parser.add_argument("--platform", choices=list(PLATFORMS), default="glx", help="glx, the default, starts an Xvfb")
    return parser.parse_intermixed_args()


def without_window(test: Test) -> Test:
    """Piglit aborts if a test uses a window on the surfaceless platform, so there it gets a framebuffer object."""
    return replace(test, command=[*test.command, "-fbo"]) if test.command[-1] == "-auto" else test


@contextmanager
def test_environment(driver: drivers.Driver, platform: str) -> Iterator[dict[str, str]]:
    environment = driver.environment() | {"PIGLIT_PLATFORM": PLATFORMS[platform], "PIGLIT_SOURCE_DIR": str(PIGLIT)}
    if platform == "surfaceless":
        yield environment
    else:
        with displays.x11() as display:
            yield display.environment(environment)


def find_renderer(environment: dict[str, str]) -> str:
    """Asks through piglit's own framework, so that it gets the driver that the tests will."""
    command = [str(PIGLIT / "bin/glinfo"), "-auto", "-fbo"]
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True).stdout
    return "".join(re.findall(r"^GL_RENDERER = (.*)", output, re.MULTILINE))


def main() -> int:
    arguments = parse_arguments()
    run = Run("piglit", arguments)
    tests = [
        without_window(test) if arguments.platform == "surfaceless" else test
        for test in load_tests(arguments.jobs)
        if (arguments.platform == "glx" or not test.needs_x11)
        and arguments.only in (None, test.part.value)
        and run.selects(test.name)
    ]
    run.check_selection([test.name for test in tests])
    with test_environment(run.driver, arguments.platform) as environment:
        run.check_renderer(find_renderer(environment))
        return run.run(tests, lambda test: [run_test(test, environment, arguments.timeout)])


if __name__ == "__main__":
    sys.exit(main())
