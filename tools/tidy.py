"""Runs clang-tidy on each source file that is new or changed, or that includes a header that is, since it last passed.

A pass is remembered under a hash of all that decides it, so this needs no history and no base branch.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.drivers import BUILD, CACHE, ROOT

CLANG_TIDY = "clang-tidy-19"
PASSES = CACHE / "tidy"


@functools.cache
def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def read_inputs() -> dict[Path, set[Path]]:
    """The project's files that each source file reads, as the last build found them."""
    listing = subprocess.run(["ninja", "-C", BUILD, "-t", "deps"], check=True, capture_output=True, text=True).stdout
    inputs: dict[Path, set[Path]] = {}
    for record in listing.split("\n\n"):
        names = [line.strip() for line in record.splitlines() if line.startswith(" ")]
        paths = [Path(os.path.normpath(BUILD / name)) for name in names if not name.startswith("/usr/")]
        # A precompiled header comes before the source file, and is left out: it is not the same bytes twice.
        paths = [path for path in paths if path.is_relative_to(ROOT) and not path.name.startswith("cmake_pch")]
        if paths:
            inputs.setdefault(paths[0], set()).update(paths)
    return inputs


def pass_marker(command: str, inputs: set[Path]) -> Path:
    parts = [command.replace(str(ROOT), ""), *(file_digest(path) for path in sorted(inputs | {ROOT / ".clang-tidy"}))]
    return PASSES / hashlib.sha256("\n".join(parts).encode()).hexdigest()


def check(source: Path, marker: Path) -> bool:
    process = subprocess.run([CLANG_TIDY, "--quiet", "-p", BUILD, source], capture_output=True, text=True)
    if process.returncode == 0:
        marker.touch()
    else:
        print(process.stdout or process.stderr, flush=True)
    return process.returncode == 0


def main() -> int:
    PASSES.mkdir(parents=True, exist_ok=True)
    inputs = read_inputs()
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    sources = [source for source in commands if not source.is_relative_to(BUILD)]
    if unbuilt := [source for source in sources if source not in inputs]:
        sys.exit(f"{unbuilt[0]} has not been compiled: build everything first")
    markers = {source: pass_marker(commands[source], inputs[source]) for source in sources}
    changed = [source for source in sources if not markers[source].exists()]
    print(f"Checking {len(changed)} of {len(sources)} files", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda source: check(source, markers[source]), changed))) else 1


if __name__ == "__main__":
    sys.exit(main())
