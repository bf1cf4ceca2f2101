"""Races Tessera against llvmpipe on the cases of bench/sweep, and prints the worst ratios first."""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tools import displays, drivers
from tools.options import is_in_sample, positive, regex
from tools.sweep.player import CaseError, Player
from tools.sweep.race import race
from tools.sweep.scaling import SCALING_GROUP, check_scaling


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", type=regex, default="", metavar="REGEX", help="only cases whose names match")
    add("--sample", type=positive, default=1, metavar="N", help="a fixed one case in N")
    add("--interface", choices=["egl", "glx", "osmesa"], default="egl", help="default: %(default)s")
    add("--profile", choices=["compatibility", "core", "es"], default="compatibility", help="default: %(default)s")
    add("--cpu", action="store_true", help="compare CPU time on one thread each, which suits a busy machine")
    add("--milliseconds", type=positive, default=10, help="of timing for each case and driver (default: %(default)s)")
    add("--save", type=Path, metavar="FOLDER", help="keep the pictures here")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--list", action="store_true", help="print the names alone")
    mode("--alone", action="store_true", help="run only Tessera, as for perf, with a large --milliseconds")
    mode("--scaling", action="store_true", help="compare Tessera's time and memory with those for ten times the work")
    arguments = parser.parse_args()
    if arguments.interface == "osmesa" and arguments.profile == "es":
        parser.error("OSMesa has no OpenGL ES")
    return arguments


def select_cases(player: Player, arguments: argparse.Namespace) -> list[str]:
    names = [name for _, name in player.ask("list") if name.startswith(SCALING_GROUP) == arguments.scaling]
    cases = [name for name in names if is_in_sample(name, arguments.sample) and arguments.pattern.search(name)]
    return cases or sys.exit("no case matches; --list prints their names")


def sweep(arguments: argparse.Namespace, stack: ExitStack) -> bool:
    variables = {"TESSERA_THREADS": "1", "LP_NUM_THREADS": "0"} if arguments.cpu else {}
    if arguments.interface == "glx":
        variables |= stack.enter_context(displays.x11()).variables
    # A case is too short to wait for the compiler in the background. llvmpipe, too, compiles before it draws.
    ours = stack.enter_context(Player(drivers.tessera(), arguments, variables | {"TESSERA_EXECUTOR": "jit"}))
    cases = select_cases(ours, arguments)
    if arguments.scaling:
        return check_scaling(cases, arguments, variables)
    if arguments.list or arguments.alone:
        for case in cases:
            print(case if arguments.list else f"{1000 * ours.time(case):12.2f} µs  {case}", flush=True)
        return True
    needs_debian = arguments.profile == "es" or arguments.interface == "osmesa"
    peer = drivers.debian_llvmpipe() if needs_debian else drivers.llvmpipe()
    # Two versions of Mesa that share a cache resize its index under each other, and crash.
    cache = drivers.CACHE / f"{peer.manifest.stem}-shaders"
    theirs = stack.enter_context(Player(peer, arguments, variables | {"MESA_SHADER_CACHE_DIR": str(cache)}))
    picture = stack.enter_context(tempfile.NamedTemporaryFile(prefix="tessera-sweep-"))
    return race(cases, theirs, ours, Path(picture.name))


def main() -> None:
    arguments = parse_arguments()
    if arguments.save:
        arguments.save.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            sys.exit(0 if sweep(arguments, stack) else 1)
        except CaseError as error:
            sys.exit(f"a case failed on Tessera: {error}")


if __name__ == "__main__":
    main()
