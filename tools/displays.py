"""Private X11 and Wayland displays for programs that open windows."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WIDTH, HEIGHT = 800, 600
START_SECONDS = 60


@dataclass(frozen=True)
class Display:
    variables: dict[str, str]
    screenshot_command: list[str]  # Leaves one PNG file in the working directory.

    def environment(self, base: dict[str, str]) -> dict[str, str]:
        """`base`, with this as its only display."""
        others = ("DISPLAY", "WAYLAND_DISPLAY", "EGL_PLATFORM")
        return {name: value for name, value in base.items() if name not in others} | self.variables

    def screenshot(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(self.screenshot_command, cwd=folder, env=self.environment(dict(os.environ)), check=True)
            return next(Path(folder).glob("*.png")).read_bytes()


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """A process that is stopped on the way out."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def x11(size: tuple[int, int] = (WIDTH, HEIGHT)) -> Iterator[Display]:
    screen = f"{size[0]}x{size[1]}x24"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        number = server.stdout.readline().strip()
        if not number:
            raise RuntimeError("Xvfb did not start")
        yield Display({"DISPLAY": f":{number}"}, ["scrot", "screen.png"])


@contextmanager
def wayland() -> Iterator[Display]:
    """Weston runs inside Xvfb: its headless back end has no seat, and GLFW and SDL2 crash without one.

    The kiosk shell gives a window the whole screen, and shows no clock.
    """
    options = ["--backend=x11-backend.so", "--use-pixman", "--debug", "--shell=kiosk-shell.so", "--no-config"]
    with tempfile.TemporaryDirectory() as folder, x11() as outer:
        display = Display({"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "weston"}, ["weston-screenshooter"])
        command = ["weston", *options, "--socket=weston", f"--width={WIDTH}", f"--height={HEIGHT}"]
        environment = outer.environment(dict(os.environ)) | {"XDG_RUNTIME_DIR": folder}
        with running(command, env=environment, stderr=subprocess.DEVNULL) as server:
            deadline = time.monotonic() + START_SECONDS
            while not Path(folder, "weston").exists():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("Weston did not start")
                time.sleep(0.05)
            yield display
