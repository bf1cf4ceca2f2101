"""Runs cases, many to a process, and starts another process after a crash or a hang."""

import html
import os
import re
import select
import signal
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from tools.cts.packages import Package
from tools.drivers import COMPILER_WARNING
from tools.suite.result import Result, Status

# Khronos accepts a submission with either kind of warning. A verdict that is not here is a failure.
STATUSES = {
    "Pass": Status.PASS,
    "QualityWarning": Status.PASS,
    "CompatibilityWarning": Status.PASS,
    "NotSupported": Status.SKIP,
}
VERDICT = re.compile(rf"^  ({'|'.join(STATUSES)}|Fail|ResourceError|InternalError|DeviceLost) \(.*", re.MULTILINE)
# After a verdict, as when the state cannot be reset for the next case.
RUN_ABORTED = "Test run was ABORTED"
LOG_LINES_KEPT = 40


def read_results(package: Package, output: str, last_status: Status | None) -> list[Result]:
    """A result for each case that started. `last_status` is set if the process did not end by itself."""
    _, *pieces = re.split(r"^Test case '(.*)'\.\.\n", output, flags=re.MULTILINE)
    results = []
    for name, text in zip(pieces[::2], pieces[1::2]):
        verdict = VERDICT.search(text)
        if not verdict:
            results.append(Result(name, package.name, last_status or Status.CRASH, text))
            continue
        is_spoilt = COMPILER_WARNING in text or RUN_ABORTED in text
        status = Status.FAIL if is_spoilt else STATUSES.get(verdict[1], Status.FAIL)
        results.append(Result(name, package.name, status, text[: verdict.end()]))
    if results and last_status and results[-1].status != last_status:
        results[-1] = replace(results[-1], status=last_status, output=f"{pieces[-1]}(after the case's verdict)")
    return results


def logged_messages(log: str, case: str) -> list[str]:
    section = log.partition(f"#beginTestCaseResult {case}\n")[2].partition("#endTestCaseResult")[0]
    texts = re.findall(r"<(?:Text|InfoLog)>(.*?)</", section, re.DOTALL)
    return html.unescape("\n".join(texts)).splitlines()


def watch(process: "subprocess.Popen[bytes]", timeout: float) -> tuple[str, Status | None]:
    """Collects the output. Each case prints as it starts, so a long silence is a hang."""
    assert process.stdout
    output = bytearray()
    while select.select([process.stdout], [], [], timeout)[0]:
        if not (piece := os.read(process.stdout.fileno(), 1 << 16)):
            if process.wait() == -signal.SIGINT:
                raise KeyboardInterrupt
            return output.decode(errors="replace"), Status.CRASH if process.returncode < 0 else None
        output += piece
    process.kill()
    return output.decode(errors="replace"), Status.TIMEOUT


@dataclass(frozen=True)
class Glcts:
    program: Path
    environment: dict[str, str]
    timeout: float

    def command(self, package: Package, *options: str) -> list[str]:
        return [
            str(self.program),
            f"--deqp-archive-dir={self.program.parent}",
            "--deqp-surface-type=pbuffer",
            f"--deqp-surface-width={package.surface_side}",
            f"--deqp-surface-height={package.surface_side}",
            "--deqp-gl-config-name=rgba8888d24s8ms0",
            *options,
        ]

    def run_process(self, package: Package, cases: list[str]) -> tuple[str, Status | None, str]:
        """Returns what watch() does, and the log."""
        options = ["--deqp-caselist-file=cases", "--deqp-log-filename=log", "--deqp-log-images=disable"]
        options += ["--deqp-log-flush=disable", "--deqp-log-shader-sources=disable"]
        with tempfile.TemporaryDirectory(prefix="cts-") as folder:
            Path(folder, "cases").write_text("".join(f"{case}\n" for case in cases))
            log = Path(folder, "log")
            log.touch()
            with subprocess.Popen(
                self.command(package, *options),
                env=self.environment,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            ) as process:
                return *watch(process, self.timeout), log.read_text(errors="replace")

    def renderer(self, package: Package) -> str:
        """Asks through the CTS itself, so that it gets the driver that the cases will."""
        case = f"{package.name}.info.renderer"
        output, _, log = self.run_process(package, [case])
        return next(iter(logged_messages(log, case)), f"unknown, as glcts says:\n{output}")

    def run(self, package: Package, cases: list[str]) -> list[Result]:
        results: dict[str, Result] = {}
        while waiting := [case for case in cases if case not in results]:
            output, last_status, log = self.run_process(package, waiting)
            fresh = [result for result in read_results(package, output, last_status) if result.name in waiting]
            if not fresh:
                fresh = [Result(case, package.name, last_status or Status.FAIL, f"Never started\n{output}")
                         for case in waiting]
            for result in fresh:
                results[result.name] = self.with_details(package, result, log) if result.failed else result
        return [results[case] for case in cases]

    def with_details(self, package: Package, result: Result, log: str) -> Result:
        output = "\n".join([result.output, *logged_messages(log, result.name)[-LOG_LINES_KEPT:]])
        return replace(result, output=output, command=self.command(package, f"--deqp-case={result.name}"))
