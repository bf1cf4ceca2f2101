"""Runs real programs on Tessera and on llvmpipe, and compares their pictures."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import displays, drivers, pictures
from tools.programs.table import PROGRAMS, Program
from tools.programs.trial import Failure, Trial


def run_on(driver: drivers.Driver, program: Program, folder: Path) -> str | Path:
    picture = folder / f"{program.name}-{driver.name.lower()}.png"
    picture.unlink(missing_ok=True)
    # conda-forge's Mesa has no Wayland, and Debian's shows nothing on this Weston, so they draw the same window on X11.
    lacks_wayland = program.display == displays.wayland and driver != drivers.tessera()
    screen = displays.x11() if lacks_wayland else program.display()
    with tempfile.TemporaryDirectory(prefix="tessera-programs-") as home, screen as display:
        try:
            return program.draw(Trial(driver, display, Path(home), picture)) or picture
        except (Failure, subprocess.SubprocessError) as error:
            raise Failure(f"FAILED on {driver.name}: {error}") from error


def judge(program: Program, folder: Path) -> tuple[bool, str]:
    try:
        theirs, ours = (run_on(driver, program, folder) for driver in (program.peer(), drivers.tessera()))
    except Failure as failure:
        return False, str(failure)
    if isinstance(theirs, Path) and isinstance(ours, Path):
        difference = pictures.compare(theirs, ours)
        return difference.is_small, str(difference)
    return ours == theirs, f"agree ({ours})" if ours == theirs else f"DIFFER ({ours}; llvmpipe has {theirs})"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/programs", description=__doc__, epilog=f"programs: {' '.join(each.name for each in PROGRAMS)}"
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="the start of a program's name; all, if none is given")
    default_folder = drivers.BUILD / "programs"
    parser.add_argument("--save", type=Path, default=default_folder, metavar="FOLDER", help="default: %(default)s")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if not any(each.name.startswith(name) for each in PROGRAMS)]:
        parser.error(f"no program's name starts with {', '.join(unknown)}; see --help")
    folder = arguments.save.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    all_agree = True
    for program in PROGRAMS:
        if program.name.startswith(tuple(arguments.names or [""])):
            agrees, verdict = judge(program, folder)
            all_agree &= agrees
            print(f"{program.name:<22} {verdict}", flush=True)
    print(f"The pictures are in {folder}")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
