"""Draws the benchmark's scenes with the arm64 build under qemu-user, and compares their bytes with this machine's."""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from tools import drivers
from tools.bench import BENCH, scene_names

CROSS_BUILD = drivers.ROOT / "build-arm64"
SCENE_OPTIONS = ["--size", "203x141", "--detail", "0.03", "--warm-up", "0", "--frames", "1"]
EXECUTORS = ["interpreter", "jit"]


def install_for_emulator(emulator: list[str], tree: Path) -> drivers.Driver:
    """A copy of the cross build whose compiler starts through the emulator, which then needs no binfmt_misc."""
    for folder in ("lib", "share"):
        shutil.copytree(CROSS_BUILD / folder, tree / folder, symlinks=True)
    compiler = Path("libexec/tessera/tessera-jit")
    (tree / compiler).parent.mkdir(parents=True)
    (tree / compiler).write_text(f'#!/bin/sh\nexec {shlex.join([*emulator, str(CROSS_BUILD / compiler)])} "$@"\n')
    (tree / compiler).chmod(0o755)
    native = drivers.tessera()
    return replace(native, manifest=tree / native.manifest.relative_to(drivers.BUILD), library_path=str(tree / "lib"))


def draw(bench: list[str], driver: drivers.Driver, scene: str, executor: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "frame.png")
        command = [*bench, "run", scene, *SCENE_OPTIONS, "--png", str(picture)]
        environment = driver.environment() | {"TESSERA_EXECUTOR": executor, "XDG_CACHE_HOME": folder}
        output = subprocess.run(command, env=environment, capture_output=True, text=True)
        drivers.check_exit(f"{shlex.join(command)} with the {executor}", output.returncode, output.stderr)
        driver.check_renderer(output.stdout.partition("\n")[0].removeprefix("renderer "))
        return picture.read_bytes()


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/arm64", description=__doc__)
    parser.add_argument("sysroot", help=argparse.SUPPRESS)
    parser.add_argument("scenes", nargs="*", default=scene_names())
    arguments = parser.parse_args()

    emulator = [str(shutil.which("qemu-aarch64")), "-cpu", "neoverse-n1", "-L", arguments.sysroot]
    all_agree = True
    with tempfile.TemporaryDirectory(prefix="tessera-arm64-") as tree:
        emulated = install_for_emulator(emulator, Path(tree))
        bench = [*emulator, str(CROSS_BUILD / BENCH.relative_to(drivers.BUILD))]
        for scene in arguments.scenes:
            expected = draw([str(BENCH)], drivers.tessera(), scene, "jit")
            differing = [each for each in EXECUTORS if draw(bench, emulated, scene, each) != expected]
            all_agree &= not differing
            print(f"{scene:<14} {'DIFFERS: ' + ', '.join(differing) if differing else 'same bytes'}", flush=True)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
