"""Runs one test, in a process of its own."""

import enum
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools.drivers import COMPILER_WARNING, Driver
from tools.piglit.catalog import ENVIRONMENT, Test, context_shim
from tools.piglit.legacy import port_shader_test
from tools.piglit.scope import Scope, skipped_for_other_feature


class Status(enum.Enum):
    PASS = "pass"
    FAIL = "fail"
    SKIP = "skip"  # Of a required feature, and so a failure.
    CRASH = "crash"
    TIMEOUT = "timeout"
    EXCLUDED = "excluded"  # It turned out to need something beyond the set, and is not counted.


@dataclass(frozen=True)
class Result:
    test: Test
    status: Status
    output: str

    @property
    def failed(self) -> bool:
        return self.status not in (Status.PASS, Status.EXCLUDED)


def read_status(exit_code: int, output: str) -> Status:
    if exit_code < 0:
        return Status.CRASH
    verdicts = re.findall(r'PIGLIT: \{"result": "(\w+)" *\}', output)
    if verdicts == ["pass"] and exit_code == 0 and COMPILER_WARNING not in output:
        return Status.PASS
    if verdicts == ["skip"]:
        return Status.EXCLUDED if skipped_for_other_feature(output) else Status.SKIP
    return Status.FAIL


class Executor:
    def __init__(self, driver: Driver, timeout: float) -> None:
        self.timeout = timeout
        self.environment = {**driver.environment(), **ENVIRONMENT}
        self.core_environment = {**self.environment, "LD_PRELOAD": f"{driver.preload} {context_shim()}"}

    def run(self, test: Test) -> Result:
        """A test that demands the compatibility profile is given a core context instead."""
        with tempfile.TemporaryDirectory(prefix="piglit-") as folder:
            command = list(test.command)
            if test.scope == Scope.CORE:
                return self.spawn(test, command, self.environment, folder)
            if Path(command[0]).name == "shader_runner":
                ported = port_shader_test(Path(command[1]).read_text(errors="replace"))
                if ported is None:
                    return Result(test, Status.EXCLUDED, "")
                command[1] = f"{folder}/ported.shader_test"
                Path(command[1]).write_text(ported)
            return self.spawn(test, command, self.core_environment, folder)

    def spawn(self, test: Test, command: list[str], environment: dict[str, str], folder: str) -> Result:
        try:
            process = subprocess.run(
                command,
                env=environment,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired as expired:
            return Result(test, Status.TIMEOUT, (expired.output or b"").decode(errors="replace"))
        output = process.stdout.decode(errors="replace")
        return Result(test, read_status(process.returncode, output), output)
