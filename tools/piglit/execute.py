"""Runs one test, in a process of its own."""

import re
import subprocess
import tempfile
from pathlib import Path

from tools.drivers import COMPILER_WARNING
from tools.piglit.catalog import Test
from tools.suite.result import Result, Status


def read_status(exit_code: int, output: str) -> Status:
    if exit_code < 0:
        return Status.CRASH
    verdicts = re.findall(r'PIGLIT: \{"result": "(\w+)" *\}', output)
    if verdicts == ["pass"] and exit_code == 0 and COMPILER_WARNING not in output:
        return Status.PASS
    if verdicts == ["skip"]:
        return Status.SKIP
    return Status.FAIL


def run_test(test: Test, environment: dict[str, str], timeout: float) -> Result:
    return Result(test.name, test.part.value, *run_process(test, environment, timeout), test.command)


def run_process(test: Test, environment: dict[str, str], timeout: float) -> tuple[Status, str]:
    if not Path(test.command[0]).exists():
        return Status.SKIP, "this build of piglit lacks the program"
    with tempfile.TemporaryDirectory(prefix="piglit-") as folder:
        try:
            process = subprocess.run(
                test.command,
                env=environment,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired as expired:
            return Status.TIMEOUT, (expired.output or b"").decode(errors="replace")
    output = process.stdout.decode(errors="replace")
    return read_status(process.returncode, output), output
