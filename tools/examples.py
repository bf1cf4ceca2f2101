"""Runs the programs in examples/, and compares their pictures with llvmpipe's, or with those of a single process."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tools import displays, drivers, pictures

EXAMPLES = drivers.ROOT / "examples"
TESSERA_RUN = [str(drivers.BUILD / "bin/tessera"), "run"]
PROCESSES = 2

Command = Sequence[str | Path]


def draw(command: Command, picture: Path, driver: drivers.Driver, environment: dict[str, str]) -> list[str]:
    """Runs the command with the picture's path, and returns the renderer of each process that drew."""
    picture.unlink(missing_ok=True)
    process = subprocess.run([*command, picture], env=environment, capture_output=True, text=True)
    drivers.check_exit(f"drawing {picture.name}", process.returncode, process.stderr)
    sys.stderr.write(process.stderr)
    renderers = re.findall(r"Renderer: (.*)", process.stdout)
    for renderer in renderers or [""]:
        driver.check_renderer(renderer)
    return renderers


def draw_on_both_drivers(example: Path, folder: Path) -> list[Path]:
    results = []
    for driver in (drivers.llvmpipe(), drivers.tessera()):
        results.append(folder / f"{example.stem}-{driver.name.lower()}.png")
        draw([drivers.guest_python(), example], results[-1], driver, driver.environment())
    return results


def draw_alone_and_shared(command: Callable[[int], Command], stem: Path, environment: dict[str, str]) -> list[Path]:
    """Checks that every process draws, and that their threads together fit the cores."""
    cores = len(os.sched_getaffinity(0))
    results = []
    for count in (1, PROCESSES):
        results.append(stem.with_name(f"{stem.name}-{count}.png"))
        renderers = draw(command(count), results[-1], drivers.tessera(), environment)
        threads = [int(number) for number in re.findall(r"(\d+) threads?\)", "\n".join(renderers))]
        print(f"{results[-1].name:<22} threads in each process: {threads}, on {cores} cores", flush=True)
        if len(threads) != count or sum(threads) > cores:
            sys.exit(f"expected {count} processes to draw, with at most {cores} threads in all")
    return results


def draw_with_paraview(folder: Path) -> list[Path]:
    def command(ranks: int) -> Command:
        binding = ["--map-by", f"slot:PE={len(os.sched_getaffinity(0)) // ranks}", "--use-hwthread-cpus"]
        mpirun = ["mpirun", "--allow-run-as-root", "--mca", "btl", "self,vader", "-n", str(ranks), *binding]
        return [*mpirun, *TESSERA_RUN, "pvbatch", "--symmetric", EXAMPLES / "cluster/paraview_ranks.py"]

    with displays.x11() as display:
        return draw_alone_and_shared(command, folder / "paraview_ranks", display.environment(dict(os.environ)))


def draw_with_dask(folder: Path) -> list[Path]:
    packages = ["python=3.12", "distributed", "mujoco-python=3", "numpy", "pillow", "pyopengl"]
    python = drivers.conda_environment("dask", packages) / "bin/python"

    def command(workers: int) -> Command:
        return [*TESSERA_RUN, python, EXAMPLES / "cluster/dask_frames.py", f"--workers={workers}"]

    return draw_alone_and_shared(command, folder / "dask_frames", {**os.environ, "MUJOCO_GL": "egl"})


def main() -> int:
    examples: dict[str, Callable[[Path], list[Path]]] = {
        **{path.stem: partial(draw_on_both_drivers, path) for path in sorted(EXAMPLES.glob("*.py"))},
        "paraview_ranks": draw_with_paraview,
        "dask_frames": draw_with_dask,
    }
    parser = argparse.ArgumentParser(prog="scripts/examples", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="EXAMPLE", help=f"any of {', '.join(examples)}; default: all")
    default_folder = drivers.BUILD / "examples"
    parser.add_argument("--save", type=Path, default=default_folder, metavar="FOLDER", help="default: %(default)s")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(examples):
        parser.error(f"there is no example {', '.join(sorted(unknown))}; choose from {', '.join(examples)}")
    arguments.save.mkdir(parents=True, exist_ok=True)

    all_agree = True
    for name in arguments.names or examples:
        difference = pictures.compare(*examples[name](arguments.save))
        all_agree &= difference.is_small
        print(f"{name:<22} {difference}", flush=True)
    print(f"The pictures are in {arguments.save}")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
