"""Races Tessera against llvmpipe from a cold start: every process gets empty shader caches."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tools import drivers, pictures
from tools.bench import BENCH, scene_names
from tools.options import positive

NEW_PROGRAMS = 20
SHADER_LINES = (1250, 2500, 5000, 10000, 20000)

Figures = dict[str, float]


@contextmanager
def cold_caches() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory(prefix="tessera-cold-") as folder:
        (Path(folder) / drivers.CACHE.name).symlink_to(drivers.CACHE)
        yield {"XDG_CACHE_HOME": folder}


def run_bench(driver: drivers.Driver, *words: str) -> Figures:
    """What the benchmark reports, and when it was started."""
    with cold_caches() as caches:
        environment = driver.environment() | caches
        started = time.monotonic_ns()
        process = subprocess.run([BENCH, *words], env=environment, capture_output=True, text=True)
    drivers.check_exit(f"'{' '.join(words)}' on {driver.name}", process.returncode, process.stderr)
    report = dict(line.split(" ", 1) for line in process.stdout.splitlines())
    driver.check_renderer(report.pop("renderer"))
    report.pop("version", None)
    return {word: float(value) for word, value in report.items()} | {"started_at_ns": started}


def race(rounds: int, measure: Callable[[drivers.Driver], Figures]) -> tuple[Figures, Figures]:
    """The medians of llvmpipe and of Tessera, which take turns."""
    results = [(measure(drivers.llvmpipe()), measure(drivers.tessera())) for _ in range(rounds)]
    theirs, ours = ({word: statistics.median(run[word] for run in runs) for word in runs[0]} for runs in zip(*results))
    return theirs, ours


def print_row(title: str, word: str, figures: tuple[Figures, Figures]) -> float:
    theirs, ours = (side[word] for side in figures)
    print(f"{title:<44} {theirs:10.2f} {ours:10.2f} {theirs / ours:7.2f}x", flush=True)
    return theirs / ours


def race_small_frames(rounds: int) -> None:
    with tempfile.TemporaryDirectory(prefix="tessera-start-") as scratch:
        folder = Path(scratch)

        def measure(driver: drivers.Driver) -> Figures:
            picture = folder / f"{driver.name}.png"
            figures = run_bench(driver, "start", "--programs", str(NEW_PROGRAMS), "--png", str(picture))
            return figures | {"first_ms": (figures["first_pixels_at_ns"] - figures["started_at_ns"]) / 1e6}

        figures = race(rounds, measure)
        difference = pictures.compare(folder / "llvmpipe.png", folder / "Tessera.png")
    if not difference.is_small:
        sys.exit(f"the small frames differ: {difference}")
    print_row("process start to first frame, ms", "first_ms", figures)
    print_row("resident by then, MiB", "resident_mib", figures)
    print_row("a new program, from source to pixels, ms", "new_program_ms", figures)


def race_scenes(rounds: int) -> None:
    ratios = []
    for scene in scene_names():
        figures = race(rounds, lambda driver: run_bench(driver, "run", scene, "--warm-up", "0", "--frames", "1"))
        ratios.append(print_row(f"first frame of {scene}, ms", "first_frame_ms", figures))
    print(f"{'geometric mean of first frames':<66} {statistics.geometric_mean(ratios):7.2f}x")


def time_long_shaders(rounds: int) -> None:
    """Only Tessera's: the point is how the time grows."""
    for lines in SHADER_LINES:
        runs = [run_bench(drivers.tessera(), "compile", str(lines))["compile_ms"] for _ in range(rounds)]
        print(f"{f'compile and link {lines} lines, ms':<55} {statistics.median(runs):10.2f}", flush=True)


def race_piglit(_: int) -> None:
    """Once, since it is the longest part."""

    def measure(driver: drivers.Driver) -> Figures:
        command = [sys.executable, "-m", "tools.piglit", "--sample", "100", "--platform", "surfaceless"]
        command += ["--only", "core"] + (["--llvmpipe"] if driver.name == "llvmpipe" else [])
        with cold_caches() as caches:
            started = time.monotonic()
            run = subprocess.run(command, env=os.environ | caches, cwd=drivers.ROOT, capture_output=True, text=True)
            seconds = time.monotonic() - started
        # Its exit status only compares with Tessera's known failures.
        if "\nall: " not in run.stdout:
            sys.exit(f"{run.stdout}{run.stderr}piglit did not finish on {driver.name}")
        return {"seconds": seconds}

    print_row("a hundredth of piglit's core tests, s", "seconds", race(1, measure))


PARTS = {"small": race_small_frames, "scenes": race_scenes, "compile": time_long_shaders, "piglit": race_piglit}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/start-up", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all, if none is given")
    parser.add_argument("--rounds", type=positive, default=5, help="of which the median counts (default: %(default)s)")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= PARTS.keys():
        parser.error(f"the parts are {', '.join(PARTS)}")
    print(f"{'':<44} {'llvmpipe':>10} {'Tessera':>10} {'ratio':>8}")
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.rounds)


if __name__ == "__main__":
    main()
