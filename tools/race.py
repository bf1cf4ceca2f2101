"""Races Tessera against llvmpipe on the scenes of bench/ and on glmark2, and compares their pictures."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools import displays, drivers, pictures
from tools.pictures import BENCH

ROUND_MILLISECONDS = 400
FEWEST_FRAMES = 4
MOST_FRAMES = 500
GLMARK2_SECONDS_PER_SCENE = 1

MUJOCO_SIZES = {"mujoco-84": "84x84", "mujoco-640": "640x480"}
GLMARK2_OPTIONS: dict[str, list[str]] = {"glmark2": [], "glmark2-off": ["--off-screen"]}
OTHER_SCENES = """\
mujoco-84   84x84      MuJoCo at default quality
mujoco-640  640x480    the same
glmark2     800x600    the geometric mean of its scenes' frame times, in an X11 window
glmark2-off 800x600    the same, off screen
"""


@dataclass(frozen=True)
class Result:
    driver: str
    milliseconds: float
    picture: Path | None


def scene_command(scene: str) -> list[str]:
    if scene in MUJOCO_SIZES:
        return [str(drivers.guest_python()), str(drivers.ROOT / "bench/mujoco_scene.py"), "--size", MUJOCO_SIZES[scene]]
    return [str(BENCH), "run", scene]


class Runner:
    """One scene on one driver, in a process that stays warm and sleeps between rounds."""

    def __init__(self, driver: drivers.Driver, scene: str, arguments: argparse.Namespace, folder: Path) -> None:
        self.title = f"{scene} on {driver.name}"
        self.picture = folder / f"{scene}-{driver.name.lower()}.png"
        self.times: list[float] = []
        self.messages = tempfile.TemporaryFile("w+")
        command = [*scene_command(scene), "--paced", "--warm-up", str(arguments.warm_up), "--png", str(self.picture)]
        self.process = subprocess.Popen(
            command + (["--size", arguments.size] if arguments.size else []),
            env=driver.environment() | {"MUJOCO_GL": "egl"},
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


def race(scene: str, arguments: argparse.Namespace, folder: Path) -> list[Result]:
    """Both drivers draw the same frames, in rounds that alternate so that a change in the machine's load hits both."""
    runners = [Runner(driver, scene, arguments, folder) for driver in (drivers.llvmpipe(), drivers.tessera())]
    slowest = max(0.01, *(runner.warm_milliseconds for runner in runners))
    frames = arguments.frames or min(max(round(ROUND_MILLISECONDS / slowest), FEWEST_FRAMES), MOST_FRAMES)
    for _ in range(arguments.rounds):
        for runner in runners:
            runner.time_round(frames)
    for runner in runners:
        runner.finish()
    return [Result(f"{each.renderer}: {each.version}", statistics.median(each.times), each.picture) for each in runners]


def run_glmark2(scene: str, driver: drivers.Driver) -> Result:
    """glmark2 keeps its own clock, and does not warm up, so compiling counts here."""
    command = ["glmark2", *GLMARK2_OPTIONS[scene], "--benchmark", f":duration={GLMARK2_SECONDS_PER_SCENE}"]
    with displays.x11() as display:
        process = subprocess.run(command, env=display.environment(driver.environment()), capture_output=True, text=True)
    sys.stderr.write(process.stderr)
    times = [float(time) for time in re.findall(r"FrameTime: ([0-9.]+) ms", process.stdout)]
    every_scene_ran = len(times) == len(re.findall(r"^\[", process.stdout, re.MULTILINE))
    if process.returncode != 0 or drivers.COMPILER_WARNING in process.stderr or not every_scene_ran:
        sys.exit(f"{process.stdout}{scene} on {driver.name} failed (exit status {process.returncode})")
    renderer, version = re.findall(r"GL_(?:RENDERER|VERSION): *(.*)", process.stdout)
    driver.check_renderer(renderer)
    return Result(f"{renderer}: {version}", statistics.geometric_mean(times), None)


def measure(scene: str, arguments: argparse.Namespace, folder: Path) -> list[Result]:
    if scene in GLMARK2_OPTIONS:
        return [run_glmark2(scene, driver) for driver in (drivers.llvmpipe(), drivers.tessera())]
    return race(scene, arguments, folder)


def parse_arguments() -> argparse.Namespace:
    listing = subprocess.run([BENCH, "list"], check=True, stdout=subprocess.PIPE, text=True).stdout + OTHER_SCENES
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
        theirs, ours = measure(scene, arguments, folder)
        if not ratios:
            print(f"{theirs.driver}\n{ours.driver}\n")
            print(f"{'scene':<11} {'llvmpipe ms':>12} {'Tessera ms':>12} {'ratio':>7}   pictures")
        ratios.append(theirs.milliseconds / ours.milliseconds)
        difference = pictures.compare(theirs.picture, ours.picture) if theirs.picture and ours.picture else None
        all_agree &= not difference or difference.is_small
        times = f"{theirs.milliseconds:12.2f} {ours.milliseconds:12.2f}"
        print(f"{scene:<11} {times} {ratios[-1]:6.2f}x   {difference or 'see scripts/programs'}", flush=True)
    print(f"{'geometric mean':<37} {statistics.geometric_mean(ratios):6.2f}x")
    return all_agree


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="tessera-bench-") as scratch:
        folder = arguments.save or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        return 0 if print_table(arguments, folder) else 1


if __name__ == "__main__":
    sys.exit(main())
