"""The benchmark's program, which draws the scenes of bench/."""

import subprocess

from tools.drivers import BUILD

BENCH = BUILD / "bin/tessera-bench"


def scene_listing() -> str:
    """A line for each: its name, size and description."""
    return subprocess.check_output([BENCH, "list"], text=True)


def scene_names() -> list[str]:
    return [line.split()[0] for line in scene_listing().splitlines()]
