"""Runs one test, in a process of its own."""

import re
import subprocess
import tempfile

from tools.drivers import COMPILER_WARNING
from tools.piglit.catalog import Test
from tools.piglit.skips import skipped_for_other_feature
from tools.suite.result import Result, Status


def read_status(test_name: str, exit_code: int, output: str) -> Status:
    if exit_code < 0:
        return Status.CRASH
    verdicts = re.findall(r'PIGLIT: \{"result": "(\w+)" *\}', output)
    if verdicts == ["pass"] and exit_code == 0 and COMPILER_WARNING not in output:
        return Status.PASS
    if verdicts == ["skip"]:
        return Status.EXCLUDED if skipped_for_other_feature(test_name, output) else Status.SKIP
    return Status.FAIL


def run_test(test: Test, environment: dict[str, str], timeout: float) -> Result:
    return Result(test.name, test.scope.value, *run_process(test, environment, timeout), test.command)


def run_process(test: Test, environment: dict[str, str], timeout: float) -> tuple[Status, str]:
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
    return read_status(test.name, process.returncode, output), output
