"""Races Tessera against llvmpipe on the cases of bench/sweep, and prints the worst ratios first."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import zlib
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from tools import displays, drivers, memory_watch, pictures
from tools.suite.run import positive

SCALING_GROUP = "scaling/"
# Ten times the work may cost this many times the time or memory: it no longer fits the same caches.
MOST_GROWTH = 15

# Cases whose pictures may differ, and why. With the first table, still only a few pixels may be far apart.
FREE_TO_ROUND = {
    r"/(rgb565|rgba4|rgb5_a1|r11f_g11f_b10f)/": "one step of so few bits is a large difference",
    r"^mipmaps/": "no filter is specified for odd sizes",
    r"^lookup/dependent/": "the second lookup magnifies the rounding of the first",
}
FREE_TO_DIFFER = {
    r"^encode_compressed/": "each encoder loses something else",
    r"^samples_2/": "llvmpipe gives 4 samples for 2",
    r"/alpha_to_coverage/": "the choice of samples is not specified",
    r"^filter/anisotropy": "the filter is not specified",
    r"^raster/(wide_)?smooth": "coverage is not exactly specified",
    r"^raster/polygon_smooth": "llvmpipe does not smooth polygons",
    r"^raster/stippled_lines": "the patterns drift apart along a strip",
}
WRONG_IN_MESA_22 = {r"^shader/sorting/": "Mesa 22 differs from Mesa 26 too"}


class CaseError(Exception):
    pass


class Player:
    """A process that runs cases on one driver, and is replaced if it crashes."""

    def __init__(self, driver: drivers.Driver, arguments: argparse.Namespace, variables: dict[str, str]) -> None:
        self.driver = driver
        self.arguments = arguments
        self.environment = driver.environment() | variables
        self.title = driver.name
        self.start()

    def start(self) -> None:
        command = [drivers.BUILD / f"bin/tessera-sweep-{self.arguments.interface}", self.arguments.profile]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, env=self.environment, stdin=pipe, stdout=pipe, text=True)
        self.ask(f"budget {self.arguments.milliseconds}")
        self.ask(f"clock {'cpu' if self.arguments.cpu else 'wall'}")

    def ask(self, command: str) -> list[tuple[str, str]]:
        """Returns the words of the answer, each with its value."""
        assert self.process.stdout
        with suppress(BrokenPipeError):
            print(command, file=self.process.stdin, flush=True)
        answer: list[tuple[str, str]] = []
        for line in self.process.stdout:
            word, _, value = line.strip().partition(" ")
            if word == "done":
                if error := dict(answer).get("error"):
                    raise CaseError(error)
                return answer
            answer.append((word, value))
        status = self.process.wait()
        if not command.startswith("time "):
            sys.exit(f"the sweep on {self.driver.name} ended with status {status}")
        self.start()
        raise CaseError(f"crashed with status {status}")

    def time(self, case: str) -> float:
        answer = dict(self.ask(f"time {case}"))
        self.driver.check_renderer(answer["renderer"])
        self.title = f"{answer['renderer']}: {answer['version']}"
        milliseconds = float(answer["milliseconds"])
        if self.arguments.save:
            self.ask(f"png {self.arguments.save / case.replace('/', '-')}-{self.driver.name.lower()}.png")
        return milliseconds

    def __enter__(self) -> "Player":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()


@dataclass(frozen=True)
class Row:
    case: str
    theirs: float
    ours: float
    difference: pictures.Difference
    peer: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def excuse(self) -> str | None:
        is_close = self.difference.share_far_apart <= pictures.MOST_SHARE_FAR_APART
        reasons = FREE_TO_DIFFER | (FREE_TO_ROUND if is_close else {})
        reasons |= WRONG_IN_MESA_22 if "Mesa 22." in self.peer else {}
        return next((reason for cases, reason in reasons.items() if re.search(cases, self.case)), None)

    def __str__(self) -> str:
        note = "" if self.difference.is_small else f"  ({self.excuse})" if self.excuse else f"  {self.difference}"
        return f"{self.ratio:7.2f}x {1000 * self.theirs:12.2f} {1000 * self.ours:12.2f}  {self.case}{note}"


def print_means(rows: list[Row]) -> None:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.case.split("/")[0]].append(row)

    def mean(some: list[Row], size: str = "") -> float:
        ratios = [row.ratio for row in some if row.case.endswith(size)]
        return statistics.geometric_mean(ratios) if ratios else 0

    print(f"\n{'geometric means':<20} {'cases':>6} {'slower':>6} {'small':>8} {'large':>8} {'all':>8}")
    for group, some in [*sorted(groups.items(), key=lambda item: mean(item[1])), ("all", rows)]:
        means = (mean(some, size) for size in ("/small", "/large", ""))
        columns = " ".join(f"{value:7.2f}x" if value else " " * 8 for value in means)
        print(f"{group:<20} {len(some):6} {sum(row.ratio < 1 for row in some):6} {columns}")


def race(cases: list[str], theirs: Player, ours: Player, picture: Path) -> bool:
    """Returns whether Tessera ran every case, and drew what it should."""
    rows, unmatched, failures = [], [], []
    for case in cases:
        try:
            our_time = ours.time(case)
        except CaseError as error:
            failures.append(f"FAILED: {case}: {error}")
            continue
        try:
            their_time = theirs.time(case)
        except CaseError as error:
            unmatched.append(f"{'':>8} {'':>12} {1000 * our_time:12.2f}  {case}  (llvmpipe: {error})")
            continue
        theirs.ask(f"save {picture}")
        difference = pictures.Difference.parse(dict(ours.ask(f"compare {picture}")))
        rows.append(Row(case, their_time, our_time, difference, theirs.title))

    print(f"{theirs.title}\n{ours.title}\n\n{'ratio':>8} {'llvmpipe µs':>12} {'Tessera µs':>12}  case")
    print(*sorted(rows, key=lambda row: row.ratio), *unmatched, sep="\n")
    if rows:
        print_means(rows)
    failures += [f"DIFFERS: {row.case}" for row in rows if not row.difference.is_small and not row.excuse]
    print("", *failures, sep="\n")
    return not failures


def check_scaling(cases: list[str], arguments: argparse.Namespace, variables: dict[str, str]) -> bool:
    """Each case has a process of its own, for its peak memory."""
    def measure(case: str) -> tuple[float, float]:
        with Player(drivers.tessera(), arguments, variables) as player:
            return player.time(case), memory_watch.peak_kilobytes(Path(f"/proc/{player.process.pid}")) / 1024

    print(f"{'ten times the':<14} {'ms':>9} {'ms':>9} {'growth':>7} {'MiB':>7} {'MiB':>7} {'growth':>7}")
    growths = []
    for name in (case.removesuffix("/small") for case in cases if case.endswith("/small")):
        (time, memory), (more_time, more_memory) = measure(f"{name}/small"), measure(f"{name}/large")
        growths += [more_time / time, more_memory / memory]
        print(f"{name.removeprefix(SCALING_GROUP):<14} {time:9.1f} {more_time:9.1f} {growths[-2]:6.1f}x "
              f"{memory:7.0f} {more_memory:7.0f} {growths[-1]:6.1f}x", flush=True)
    return all(growth <= MOST_GROWTH for growth in growths)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__)
    add = parser.add_argument
    add("pattern", nargs="?", default="", metavar="REGEX", help="only cases whose names match")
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
    try:
        re.compile(arguments.pattern)
    except re.error as error:
        parser.error(f"REGEX is not valid: {error}")
    if arguments.interface == "osmesa" and arguments.profile == "es":
        parser.error("OSMesa has no OpenGL ES")
    return arguments


def select_cases(player: Player, arguments: argparse.Namespace) -> list[str]:
    names = [name for _, name in player.ask("list") if name.startswith(SCALING_GROUP) == arguments.scaling]
    sampled = (name for name in names if zlib.crc32(name.encode()) % arguments.sample == 0)
    cases = [name for name in sampled if re.search(arguments.pattern, name)]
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
