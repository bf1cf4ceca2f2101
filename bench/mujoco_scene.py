"""Times MuJoCo's rendering at default quality. MUJOCO_GL chooses EGL or OSMesa."""

from pathlib import Path
from typing import Any

import mujoco
from OpenGL import GL
from player import FRAMES_IN_CYCLE, play

STEPS_PER_FRAME = 8


class FallingBodies:
    def __init__(self, width: int, height: int) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_suffix(".xml")))
        self.model.vis.global_.offwidth, self.model.vis.global_.offheight = width, height
        self.data = mujoco.MjData(self.model)
        self.renderer = mujoco.Renderer(self.model, height, width)
        self.renderer_name = GL.glGetString(GL.GL_RENDERER).decode()
        self.version = GL.glGetString(GL.GL_VERSION).decode()
        self.poses = []
        for _ in range(FRAMES_IN_CYCLE):
            mujoco.mj_step(self.model, self.data, STEPS_PER_FRAME)
            self.poses.append(self.data.qpos.copy())

    def prepare(self, frame: int) -> None:
        self.data.qpos[:] = self.poses[frame]
        mujoco.mj_forward(self.model, self.data)
        self.renderer.update_scene(self.data, camera="overview")

    def render(self) -> Any:
        return self.renderer.render()

    def close(self) -> None:
        self.renderer.close()


if __name__ == "__main__":
    play({"bodies": FallingBodies})
