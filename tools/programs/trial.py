"""One run of one program on one driver."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tools import displays, drivers

TIME_LIMIT_SECONDS = 300

# By default llvmpipe filters 8-bit textures in 8 bits, and height maps and automatic exposure magnify its error.
PRECISE_FILTERING = {"GALLIVM_PERF": "no_aos_sampling"}

Command = Sequence[str | Path]


class Failure(Exception):
    pass


@dataclass
class Trial:
    driver: drivers.Driver
    display: displays.Display | None
    home: Path  # Empty at first, and the working directory.
    picture: Path
    variables: dict[str, str] = field(default_factory=dict)

    def environment(self) -> dict[str, str]:
        base = {name: value for name, value in self.driver.environment().items() if not name.startswith("XDG_")}
        base |= PRECISE_FILTERING | {"HOME": str(self.home)}
        return (self.display.environment(base) if self.display else base) | self.variables

    def is_on_wayland(self) -> bool:
        return "WAYLAND_DISPLAY" in self.environment()

    def run(self, command: Command, renderer_pattern: str = "") -> str:
        """Runs a program to its end, and returns all that it printed."""
        process = subprocess.run(
            command,
            cwd=self.home,
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
        )
        if process.returncode != 0:
            raise Failure(f"exit status {process.returncode}\n{process.stdout}")
        self.check_output(process.stdout, renderer_pattern)
        return process.stdout

    def photograph(self, command: Command, renderer_pattern: str = "", enlarged_window: str = "") -> str:
        """Starts a program whose window does not change, and takes the picture once the screen has settled.

        On X11, the window with the title `enlarged_window` gets the whole screen, as all do on Wayland. Returns all
        that the program printed.
        """
        assert self.display
        log = self.home / "output.txt"
        blank = last = self.display.screenshot()
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        options = {"cwd": self.home, "env": self.environment(), "stderr": subprocess.STDOUT}
        with log.open("w") as output, displays.running(["stdbuf", "-oL", *command], stdout=output, **options) as child:
            if enlarged_window and not self.is_on_wayland():
                size = [str(displays.WIDTH), str(displays.HEIGHT)]
                self.run(["xdotool", "search", "--sync", "--name", enlarged_window, "windowsize", "--sync", *size])
            while True:
                time.sleep(0.5)
                previous, last = last, self.display.screenshot()
                if child.poll() is not None or time.monotonic() > deadline:
                    raise Failure(f"no steady picture (exit status {child.poll()})\n{log.read_text()}")
                if last == previous != blank:
                    break
        self.check_output(log.read_text(), renderer_pattern)
        self.picture.write_bytes(last)
        return log.read_text()

    def stop_the_clock(self) -> None:
        """Holds an animation at its first frame."""
        library = f"/usr/lib/{os.uname().machine}-linux-gnu/faketime/libfaketime.so.1"
        preload = f"{library} {self.environment()['LD_PRELOAD']}"
        self.variables |= {"LD_PRELOAD": preload, "FAKETIME": "2000-01-01 00:00:00"}

    def check_output(self, output: str, renderer_pattern: str) -> None:
        if drivers.COMPILER_WARNING in output:
            raise Failure(output)
        sys.stderr.writelines(re.findall(r"^tessera: .*\n", output, re.MULTILINE))
        if renderer_pattern:
            self.driver.check_renderer("".join(re.findall(renderer_pattern + r" *(.*)", output)[:1]))
