"""Runs each program in examples/ on Tessera and on llvmpipe, and compares the pictures."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from tools import drivers, pictures


def draw(python: Path, example: Path, driver: drivers.Driver, folder: Path) -> Path:
    picture = folder / f"{example.stem}-{driver.name.lower()}.png"
    picture.unlink(missing_ok=True)
    process = subprocess.run([python, example, picture], env=driver.environment(), capture_output=True, text=True)
    sys.stderr.write(process.stderr)
    if process.returncode != 0 or drivers.COMPILER_WARNING in process.stderr:
        sys.exit(f"{example.name} failed on {driver.name} (exit status {process.returncode})")
    driver.check_renderer("".join(re.findall(r"^Renderer: (.*)", process.stdout, re.MULTILINE)))
    return picture


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/examples", description=__doc__)
    default_folder = drivers.BUILD / "examples"
    parser.add_argument("--save", type=Path, default=default_folder, metavar="FOLDER", help="default: %(default)s")
    folder = parser.parse_args().save
    folder.mkdir(parents=True, exist_ok=True)
    python = drivers.guest_python()

    all_agree = True
    for example in sorted((drivers.ROOT / "examples").glob("*.py")):
        theirs, ours = (draw(python, example, driver, folder) for driver in (drivers.llvmpipe(), drivers.tessera()))
        difference = pictures.compare(theirs, ours)
        all_agree &= difference.is_small
        print(f"{example.name:<22} {difference}", flush=True)
    print(f"The pictures are in {folder}")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
