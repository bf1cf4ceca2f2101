"""Races Tessera against llvmpipe on traces that apitrace recorded through GLX, and compares their last frames."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tools import displays, drivers, pictures
from tools.options import positive

SCREEN = (1920, 1200)


def run(command: list[str | Path], environment: dict[str, str] | None = None) -> str:
    process = subprocess.run(command, env=environment, capture_output=True, errors="replace")
    if process.returncode != 0 or drivers.COMPILER_WARNING in process.stderr:
        sys.exit(f"{command[0]} failed, with exit status {process.returncode}:\n{process.stderr}")
    return process.stdout


def frame_ends(trace: Path) -> list[str]:
    """The numbers of the calls that present a frame."""
    calls = run(["apitrace", "dump", "--calls=*/frame", "--color=never", trace])
    if not (ends := re.findall(r"^(\d+) (?:@\d+ )?glXSwapBuffers", calls, re.MULTILINE)):
        sys.exit(f"{trace} presents no frame through GLX")
    return ends


def reading_time(trace: Path, last_call: str) -> float:
    """The seconds that apitrace takes just to parse a trace up to a call. No driver can replay it in less."""
    start = time.perf_counter()
    run(["apitrace", "dump", f"--calls={last_call}", trace])
    return time.perf_counter() - start


@dataclass(frozen=True)
class Replayer:
    driver: drivers.Driver
    environment: dict[str, str]

    def check_renderer(self) -> None:
        """glretrace does not name its renderer, so another program asks in its place."""
        self.driver.check_renderer(run(["glxinfo", "-B"], self.environment).partition("renderer string: ")[2])

    def replay(self, trace: Path, last_call: str, picture: Path) -> float:
        """Replays up to a call, saves the frame that it presents, and returns the seconds."""
        with tempfile.TemporaryDirectory() as folder:
            options = ["--benchmark", f"--snapshot={last_call}", f"--snapshot-prefix={folder}/"]
            start = time.perf_counter()
            run(["glretrace", *options, trace], self.environment)
            seconds = time.perf_counter() - start
            picture.write_bytes(next(Path(folder).iterdir()).read_bytes())
        return seconds


def race(trace: Path, replayers: list[Replayer], arguments: argparse.Namespace, folder: Path) -> bool:
    """Prints a row, and returns whether the pictures agree."""
    ends = frame_ends(trace)[:arguments.frames]
    saved = [folder / f"{trace.stem}-{replayer.driver.name.lower()}.png" for replayer in replayers]
    rounds = [
        [replayer.replay(trace, ends[-1], picture) for replayer, picture in zip(replayers, saved)]
        for _ in range(1 + arguments.rounds)
    ]
    cold, warm = rounds[0], [statistics.median(times) for times in zip(*rounds[1:])]
    difference = pictures.compare(*saved)
    figures = "".join(f"{peer:9.2f}{ours:9.2f}{peer / ours:7.1f}x" for peer, ours in (cold, warm))
    print(f"{trace.stem:20}{len(ends):7}{figures}{reading_time(trace, ends[-1]):9.2f}  {difference}", flush=True)
    return difference.is_small


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/replay", description=__doc__)
    parser.add_argument("traces", nargs="+", type=Path, metavar="TRACE")
    parser.add_argument("--frames", type=positive, help="stop after this many")
    parser.add_argument("--rounds", type=positive, default=3, help="replays with warm shader caches (default 3)")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep the pictures there")
    arguments = parser.parse_args()

    with displays.x11(SCREEN) as display, tempfile.TemporaryDirectory() as scratch:
        folder = arguments.save or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        replayers = [
            Replayer(driver, display.environment(driver.environment()) | {"XDG_CACHE_HOME": scratch})
            for driver in (drivers.llvmpipe(), drivers.tessera())
        ]
        for replayer in replayers:
            replayer.check_renderer()
        print(f"{'':27}{'seconds, cold':>26}{'seconds, warm':>26}")
        print(f"{'trace':20}{'frames':>7}" + 2 * f"{'llvmpipe':>9}{'Tessera':>9}{'ratio':>8}" + f"{'reading':>9}")
        agreements = [race(trace, replayers, arguments, folder) for trace in arguments.traces]
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())
