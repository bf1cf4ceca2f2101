"""Renders a MuJoCo scene at default quality, with the options and reports of `tessera-bench run`.

Only rendering and reading back are timed. MUJOCO_GL chooses EGL or OSMesa.
"""

import argparse
import sys
import time
from pathlib import Path
from typing import Any

import mujoco
import PIL.Image
from OpenGL import GL

POSE_COUNT = 60
STEPS_PER_POSE = 8
SAVED_FRAME = 30


class Player:
    def __init__(self, width: int, height: int) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_suffix(".xml")))
        self.model.vis.global_.offwidth, self.model.vis.global_.offheight = width, height
        self.data = mujoco.MjData(self.model)
        self.renderer = mujoco.Renderer(self.model, height, width)
        self.poses = []
        for _ in range(POSE_COUNT):
            mujoco.mj_step(self.model, self.data, STEPS_PER_POSE)
            self.poses.append(self.data.qpos.copy())

    def play(self, frame: int) -> tuple[Any, float]:
        """Returns the pixels, and the milliseconds that they took."""
        self.data.qpos[:] = self.poses[frame % POSE_COUNT]
        mujoco.mj_forward(self.model, self.data)
        self.renderer.update_scene(self.data, camera="overview")
        start = time.perf_counter()
        pixels = self.renderer.render()
        return pixels, 1000 * (time.perf_counter() - start)

    def time_round(self, frames: int) -> float:
        return sum(self.play(frame)[1] for frame in range(frames)) / frames

    def warm_up(self, seconds: float) -> float:
        deadline = time.monotonic() + seconds
        frame, last = 0, 0.0
        while time.monotonic() < deadline:
            frame, last = frame + 1, self.play(frame)[1]
        return last


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="640x480", metavar="WIDTHxHEIGHT")
    parser.add_argument("--warm-up", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--frames", type=int, default=1, help="to time")
    parser.add_argument("--paced", action="store_true", help="time a round for each frame count on standard input")
    parser.add_argument("--png", type=Path, help="save a frame, always the same one")
    arguments = parser.parse_args()

    player = Player(*map(int, arguments.size.split("x")))
    print("renderer", GL.glGetString(GL.GL_RENDERER).decode())
    print("version", GL.glGetString(GL.GL_VERSION).decode())
    print("first_frame_ms", player.time_round(1))
    print("warm_frame_ms", player.warm_up(arguments.warm_up), flush=True)
    for frames in map(int, sys.stdin) if arguments.paced else [arguments.frames]:
        print("frame_ms", player.time_round(frames), flush=True)
    if arguments.png:
        PIL.Image.fromarray(player.play(SAVED_FRAME)[0]).save(arguments.png)
    player.renderer.close()


if __name__ == "__main__":
    main()
