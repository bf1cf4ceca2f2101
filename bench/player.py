"""Gives a scene written in Python the options and reports of `tessera-bench run`."""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import PIL.Image

FRAMES_IN_CYCLE = 60
SAVED_FRAME = 30


class Scene(Protocol):
    renderer_name: str
    version: str

    def prepare(self, frame: int) -> None:
        """Moves things to where they are in a frame of the cycle. This is not timed."""

    def render(self) -> Any:
        """Draws, and returns the pixels as rows of RGB, the top one first."""

    def close(self) -> None: ...


def time_frame(scene: Scene, frame: int) -> float:
    scene.prepare(frame % FRAMES_IN_CYCLE)
    start = time.perf_counter()
    scene.render()
    return 1000 * (time.perf_counter() - start)


def warm_up(scene: Scene, seconds: float) -> float:
    deadline = time.monotonic() + seconds
    frame, last = 0, 0.0
    while time.monotonic() < deadline:
        frame, last = frame + 1, time_frame(scene, frame)
    return last


def play(scenes: dict[str, Callable[[int, int], Scene]]) -> None:
    """Each scene is made from a width and a height."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("scene", nargs="?", choices=scenes, default=next(iter(scenes)))
    parser.add_argument("--size", default="640x480", metavar="WIDTHxHEIGHT")
    parser.add_argument("--warm-up", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--frames", type=int, default=1, help="to time")
    parser.add_argument("--paced", action="store_true", help="time a round for each frame count on standard input")
    parser.add_argument("--png", type=Path, help="save a frame, always the same one")
    arguments = parser.parse_args()

    scene = scenes[arguments.scene](*map(int, arguments.size.split("x")))
    print("renderer", scene.renderer_name)
    print("version", scene.version)
    print("first_frame_ms", time_frame(scene, 0))
    print("warm_frame_ms", warm_up(scene, arguments.warm_up), flush=True)
    for frames in map(int, sys.stdin) if arguments.paced else [arguments.frames]:
        print("frame_ms", sum(time_frame(scene, frame) for frame in range(frames)) / frames, flush=True)
    if arguments.png:
        scene.prepare(SAVED_FRAME)
        PIL.Image.fromarray(scene.render()).save(arguments.png)
    scene.close()
