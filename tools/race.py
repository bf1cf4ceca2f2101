"""Races Tessera against llvmpipe on the scenes of bench/ and on glmark2, and compares their pictures."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tools import displays, drivers, pictures
from tools.bench import BENCH, scene_listing
from tools.memory_watch import MemoryWatch
from tools.options import positive

ROUND_MILLISECONDS = 400
FEWEST_FRAMES = 4
MOST_FRAMES = 500
GLMARK2_SECONDS_PER_SCENE = 1


class OtherScene(NamedTuple):
    """One that tessera-bench does not draw."""

    size: str
    description: str
    command: list[str]


PYTHON_SCENES = {
    "mujoco-84": OtherScene("84x84", "MuJoCo at default quality", ["mujoco_scene.py"]),
    "mujoco-640": OtherScene("640x480", "MuJoCo at default quality", ["mujoco_scene.py"]),
    "vtk-surface": OtherScene("1280x720", "VTK: a million triangles, 4x multisampling", ["vtk_scenes.py", "surface"]),
    "vtk-volume": OtherScene("640x480", "VTK: a ray-cast volume of 128x128x128", ["vtk_scenes.py", "volume"]),
}
GLMARK2_SCENES = {
    "glmark2": OtherScene("800x600", "each scene of glmark2 in an X11 window, and their geometric mean", ["glmark2"]),
    "glmark2-off": OtherScene("800x600", "the same, off screen", ["glmark2", "--off-screen"]),
    "glmark2-es2": OtherScene("800x600", "the same on ES, against Debian's llvmpipe", ["glmark2-es2", "--off-screen"]),
}


@dataclass(frozen=True)
class Result:
    driver: str
    milliseconds: float
    mebibytes: float | None
    picture: Path | None = None
    parts: Sequence[tuple[str, float]] = ()  # Names and milliseconds.


def scene_command(scene: str) -> list[str]:
    if scene not in PYTHON_SCENES:
        return [str(BENCH), "run", scene]
    size, _, (script, *words) = PYTHON_SCENES[scene]
    return [str(drivers.guest_python()), str(drivers.ROOT / "bench" / script), *words, "--size", size]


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
        self.memory = MemoryWatch(self.process.pid, driver) if arguments.memory else None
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

    def result(self) -> Result:
        mebibytes = self.memory.finish() if self.memory else None
        self.finish()
        return Result(f"{self.renderer}: {self.version}", statistics.median(self.times), mebibytes, self.picture)

    def finish(self) -> None:
        self.process.communicate()
        self.messages.seek(0)
        messages = self.messages.read()
        drivers.check_exit(self.title, self.process.returncode, messages)
        sys.stderr.write(messages)


def race(scene: str, arguments: argparse.Namespace, folder: Path) -> list[Result]:
    """Both drivers draw the same frames, in rounds that alternate so that a change in the machine's load hits both."""
    runners = [Runner(driver, scene, arguments, folder) for driver in (drivers.llvmpipe(), drivers.tessera())]
    slowest = max(0.01, *(runner.warm_milliseconds for runner in runners))
    frames = arguments.frames or min(max(round(ROUND_MILLISECONDS / slowest), FEWEST_FRAMES), MOST_FRAMES)
    for _ in range(arguments.rounds):
        for runner in runners:
            runner.time_round(frames)
    return [runner.result() for runner in runners]


def run_glmark2(scene: str, driver: drivers.Driver, arguments: argparse.Namespace) -> Result:
    """glmark2 keeps its own clock, and does not warm up, so compiling counts here."""
    command = [*GLMARK2_SCENES[scene].command, "--benchmark", f":duration={GLMARK2_SECONDS_PER_SCENE}"]
    with displays.x11() as display:
        environment = display.environment(driver.environment())
        process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        memory = MemoryWatch(process.pid, driver) if arguments.memory else None
        output, messages = process.communicate()
    drivers.check_exit(f"{scene} on {driver.name}", process.returncode, messages)
    sys.stderr.write(messages)
    lines = re.findall(r"^(\[.*): FPS.* FrameTime: ([0-9.]+) ms", output, re.MULTILINE)
    parts = [(name, float(time)) for name, time in lines]
    if len(parts) != output.count("\n["):
        sys.exit(f"{output}{scene} on {driver.name} did not time every scene")
    renderer, version = re.findall(r"GL_(?:RENDERER|VERSION): *(.*)", output)
    driver.check_renderer(renderer)
    mean = statistics.geometric_mean(time for _, time in parts)
    return Result(f"{renderer}: {version}", mean, memory.finish() if memory else None, parts=parts)


def measure(scene: str, arguments: argparse.Namespace, folder: Path) -> list[Result]:
    if scene in GLMARK2_SCENES:
        peer = drivers.debian_llvmpipe() if scene.endswith("-es2") else drivers.llvmpipe()
        return [run_glmark2(scene, driver, arguments) for driver in (peer, drivers.tessera())]
    return race(scene, arguments, folder)


def parse_arguments() -> argparse.Namespace:
    listing = scene_listing()
    for name, (size, description, _) in (PYTHON_SCENES | GLMARK2_SCENES).items():
        listing += f"{name:<11} {size:<10} {description}\n"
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
    add("--frames", type=positive, help=f"in a round (default: {ROUND_MILLISECONDS} ms of the slower driver)")
    add("--rounds", type=positive, default=5, help="of which the median counts (default: %(default)s)")
    add("--warm-up", type=float, default=1.5, metavar="SECONDS", help="for each driver (default: %(default)s)")
    add("--memory", action="store_true", help="add peak resident memory; watching it disturbs the times a little")
    add("--save", type=Path, metavar="FOLDER", help="keep the pictures here")
    arguments = parser.parse_args()
    if unknown := [scene for scene in arguments.scenes if scene not in names]:
        parser.error(f"there is no scene {', '.join(unknown)}; the scenes are {', '.join(names)}")
    return arguments


def time_columns(theirs: float, ours: float) -> str:
    return f"{theirs:12.2f} {ours:12.2f} {theirs / ours:6.2f}x"


def print_table(arguments: argparse.Namespace, folder: Path) -> bool:
    """Returns whether all the pictures agree."""
    ratios: list[float] = []
    all_agree = True
    for scene in arguments.scenes:
        theirs, ours = measure(scene, arguments, folder)
        if not ratios:
            print(f"{theirs.driver}\n{ours.driver}\n")
            memory = f" {'llvmpipe MiB':>13} {'Tessera MiB':>12}" if arguments.memory else ""
            print(f"{'scene':<11} {'llvmpipe ms':>12} {'Tessera ms':>12} {'ratio':>7}{memory}   pictures")
        ratios.append(theirs.milliseconds / ours.milliseconds)
        difference = pictures.compare(theirs.picture, ours.picture) if theirs.picture and ours.picture else None
        all_agree &= not difference or difference.is_small
        times = time_columns(theirs.milliseconds, ours.milliseconds)
        memory = f" {theirs.mebibytes:13.0f} {ours.mebibytes:12.0f}" if arguments.memory else ""
        print(f"{scene:<11} {times}{memory}   {difference or 'see scripts/programs'}", flush=True)
        for (name, their_time), (_, our_time) in zip(theirs.parts, ours.parts, strict=True):
            print(f"{'':<11} {time_columns(their_time, our_time)}   {name}", flush=True)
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
