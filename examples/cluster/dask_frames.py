"""Renders a batch of MuJoCo frames on Dask workers, into one sheet.

    MUJOCO_GL=egl tessera run python dask_frames.py sheet.png

On a cluster, give Client the scheduler's address, and start the workers of each node with

    MUJOCO_GL=egl TESSERA_THREADS=CORES_FOR_EACH tessera run dask worker ADDRESS --nworkers N --nthreads 1
"""

import argparse
import os
from collections import Counter
from typing import Any

import mujoco
import numpy as np
import PIL.Image
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, get_worker
from OpenGL import GL

ROWS, COLUMNS = 3, 4
HEIGHT, WIDTH = 180, 240
STEPS_PER_FRAME = 40

PENDULUM = """
<mujoco>
  <asset>
    <texture name="checks" type="2d" builtin="checker" rgb1=".2 .3 .4" rgb2=".8 .8 .8" width="256" height="256"/>
    <material name="floor" texture="checks" texrepeat="6 6" reflectance=".2"/>
  </asset>
  <worldbody>
    <light pos="1 -1.5 4" dir="-.25 .4 -1"/>
    <camera name="front" pos="0 -2.4 1.6" xyaxes="1 0 0 0 .4 1"/>
    <geom type="plane" size="6 6 .1" material="floor"/>
    <body pos="0 0 1.2">
      <joint axis="0 1 0"/>
      <geom type="capsule" size=".06" fromto="0 0 0 .5 0 0" rgba=".9 .3 .2 1"/>
      <body pos=".5 0 0">
        <joint axis="0 1 0"/>
        <geom type="capsule" size=".06" fromto="0 0 0 .45 0 0" rgba=".95 .75 .2 1"/>
      </body>
    </body>
  </worldbody>
</mujoco>
"""


def simulate() -> list[Any]:
    model = mujoco.MjModel.from_xml_string(PENDULUM)
    data = mujoco.MjData(model)
    poses = []
    for _ in range(ROWS * COLUMNS):
        poses.append(data.qpos.copy())
        mujoco.mj_step(model, data, STEPS_PER_FRAME)
    return poses


def render(poses: list[Any]) -> tuple[list[Any], str]:
    """One task draws several frames, to share the cost of making a renderer."""
    model = mujoco.MjModel.from_xml_string(PENDULUM)
    data = mujoco.MjData(model)
    frames = []
    with mujoco.Renderer(model, HEIGHT, WIDTH) as renderer:
        for pose in poses:
            data.qpos[:] = pose
            mujoco.mj_forward(model, data)
            renderer.update_scene(data, camera="front")
            frames.append(renderer.render())
        return frames, f"Worker {get_worker().name}. Renderer: {GL.glGetString(GL.GL_RENDERER).decode()}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="sheet.png")
    parser.add_argument("--workers", type=int, default=min(ROWS, CPU_COUNT), help="default: %(default)s")
    arguments = parser.parse_args()

    # Workers are not bound to cores, so each would otherwise start a thread for every core of the machine.
    os.environ["TESSERA_THREADS"] = str(max(1, CPU_COUNT // arguments.workers))
    cluster = LocalCluster(n_workers=arguments.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        rows = client.gather(client.map(render, np.array_split(simulate(), ROWS)))
    for worker, tasks in sorted(Counter(worker for _, worker in rows).items()):
        print(f"{tasks * COLUMNS} frames from {worker}")
    PIL.Image.fromarray(np.vstack([np.hstack(frames) for frames, _ in rows])).save(arguments.picture)


if __name__ == "__main__":
    main()
