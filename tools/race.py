"""Races Tessera against llvmpipe on the scenes of bench/, and compares their pictures."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import drivers, pictures
from tools.pictures import BENCH

ROUND_MILLISECONDS = 400
FEWEST_FRAMES = 4
MOST_FRAMES = 500


class Runner:
    """One scene on one driver, in a process that stays warm and sleeps between rounds."""

    def __init__(self, driver: drivers.Driver, scene: str, arguments: argparse.Namespace, folder: Path) -> None:
        self.title = f"{scene} on {driver.name}"
        self.picture = folder / f"{scene}-{driver.name.lower()}.png"
        self.times: list[float] = []
        self.messages = tempfile.TemporaryFile("w+")
        command = [str(BENCH), "run", scene, "--paced", "--warm-up", str(arguments.warm_up), "--png", str(self.picture)]
        self.process = subprocess.Popen(
            command + (["--size", arguments.size] if arguments.size else []),
            env=driver.environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.messages,
            text=True,
        )
        self.renderer = self.read("renderer")
        driver.check_renderer(self.renderer)
        self.version = self.read("version")
        self.warm_milliseconds = float(self.read("warm_frame_ms"))

    def read(self, word: str) -> str:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(word + " "):
                return str(line.removeprefix(word).strip())
        self.finish()
        sys.exit(f"{self.title} never reported '{word}'")

    def time_round(self, frames: int) -> None:
        print(frames, file=self.process.stdin, flush=True)
        self.times.append(float(self.read("frame_ms")))

    def finish(self) -> None:
        self.process.communicate()
        self.messages.seek(0)
        messages = self.messages.read()
        sys.stderr.write(messages)
        if self.process.returncode != 0 or drivers.COMPILER_WARNING in messages:
            sys.exit(f"{self.title} failed (exit status {self.process.returncode})")


def race(scene: str, arguments: argparse.Namespace, folder: Path) -> list[Runner]:
    """Both drivers draw the same frames, in rounds that alternate so that a change in the machine's load hits both."""
    runners = [Runner(driver, scene, arguments, folder) for driver in (drivers.llvmpipe(), drivers.tessera())]
    slowest = max(0.01, *(runner.warm_milliseconds for runner in runners))
    frames = arguments.frames or min(max(round(ROUND_MILLISECONDS / slowest), FEWEST_FRAMES), MOST_FRAMES)
    for _ in range(arguments.rounds):
        for runner in runners:
            runner.time_round(frames)
    for runner in runners:
        runner.finish()
    return runners


def parse_arguments() -> argparse.Namespace:
    listing = subprocess.run([BENCH, "list"], check=True, stdout=subprocess.PIPE, text=True).stdout
    names = [line.split()[0] for line in listing.splitlines()]
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog=f"scenes:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenes", nargs="*", default=names, metavar="SCENE", help="all, if none is given")
    add("--size", metavar="WIDTHxHEIGHT", help="in place of each scene's own")
    add("--frames", type=int, help=f"in a round (default: {ROUND_MILLISECONDS} ms of the slower driver)")
    add("--rounds", type=int, default=5, help="of which the median counts (default: %(default)s)")
    add("--warm-up", type=float, default=1.5, metavar="SECONDS", help="for each driver (default: %(default)s)")
    add("--save", type=Path, metavar="FOLDER", help="keep the pictures here")
    arguments = parser.parse_args()
    if unknown := [scene for scene in arguments.scenes if scene not in names]:
        parser.error(f"there is no scene {', '.join(unknown)}; the scenes are {', '.join(names)}")
    if arguments.rounds < 1 or (arguments.frames is not None and arguments.frames < 1):
        parser.error("--rounds and --frames must be at least 1")
    return arguments


def print_table(arguments: argparse.Namespace, folder: Path) -> bool:
    """Returns whether all the pictures agree."""
    ratios: list[float] = []
    all_agree = True
    for scene in arguments.scenes:
        theirs, ours = race(scene, arguments, folder)
        if not ratios:
            print(f"{theirs.renderer}: {theirs.version}\n{ours.renderer}: {ours.version}\n")
            print(f"{'scene':<10} {'llvmpipe ms':>12} {'Tessera ms':>12} {'ratio':>7}   pictures")
        their_time, our_time = statistics.median(theirs.times), statistics.median(ours.times)
        ratios.append(their_time / our_time)
        difference = pictures.compare(theirs.picture, ours.picture)
        all_agree &= difference.is_small
        print(f"{scene:<10} {their_time:12.2f} {our_time:12.2f} {ratios[-1]:6.2f}x   {difference}", flush=True)
    print(f"{'geometric mean':<36} {statistics.geometric_mean(ratios):6.2f}x")
    return all_agree


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="tessera-bench-") as scratch:
        folder = arguments.save or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return 0 if print_table(arguments, folder) else 1


if __name__ == "__main__":
    sys.exit(main())
