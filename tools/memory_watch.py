"""Measures the memory of a program together with Tessera's compiler process, which is not its child."""

import re
import threading
from contextlib import suppress
from pathlib import Path

from tools import drivers

COMPILER = drivers.BUILD / "libexec/tessera/tessera-jit"


def peak_kilobytes(process: Path) -> int:
    """Zero for a process that has ended."""
    with suppress(OSError):
        return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())))
    return 0


def compilers() -> list[Path]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "exe").samefile(COMPILER):
                found.append(process)
    return found


class MemoryWatch:
    """Adds up the two peaks of resident memory, though they may come at different times."""

    def __init__(self, pid: int, driver: drivers.Driver) -> None:
        self.program_peak = self.compiler_peak = 0
        self.is_done = threading.Event()
        self.thread = threading.Thread(target=self.watch, args=(pid, driver == drivers.tessera()), daemon=True)
        self.thread.start()

    def watch(self, pid: int, has_compiler: bool) -> None:
        while not self.is_done.wait(0.1):
            self.program_peak = max(self.program_peak, peak_kilobytes(Path(f"/proc/{pid}")))
            if has_compiler:
                self.compiler_peak = max([self.compiler_peak, *map(peak_kilobytes, compilers())])

    def finish(self) -> float:
        """Returns the peak in MiB."""
        self.is_done.set()
        self.thread.join()
        return (self.program_peak + self.compiler_peak) / 1024
