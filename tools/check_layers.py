"""Checks that each folder of src/ includes only what cmake/layers.cmake allows it, and that only jit/ sees LLVM."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from tools.drivers import ROOT

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def read_layers(cmake_text: str) -> dict[str, set[str]]:
    """Each layer with all that it may include: itself, what it uses, and what those may include."""
    allowed: dict[str, set[str]] = {}
    for layer, uses in re.findall(r"^set\(TESSERA_USES_(\w+) (.*)\)", cmake_text, re.MULTILINE):
        allowed[layer] = {layer}.union(*(allowed[used] for used in re.findall(r"\w+", uses)))
    return allowed


def fault_of_include(layer: str, header: str, allowed: dict[str, set[str]]) -> str | None:
    folder = header.split("/")[0]
    if ".." in header.split("/"):
        return "includes start from src/, with no .."
    if folder in ("llvm", "llvm-c") and layer != "jit":
        return "only jit/ may use LLVM"
    if folder in allowed and folder not in allowed[layer]:
        return f"{layer}/ may not use {folder}/"
    return None


def find_faults(root: Path) -> Iterator[str]:
    allowed = read_layers((root / "cmake/layers.cmake").read_text())
    for path in sorted(path for path in (root / "src").rglob("*") if path.suffix in (".h", ".cpp", ".inc")):
        name = path.relative_to(root)
        layer = name.parts[1]
        if layer not in allowed:
            yield f"{name}: is in no layer of cmake/layers.cmake"
            continue
        for number, line in enumerate(path.read_text().splitlines(), start=1):
            if (include := INCLUDE.match(line)) and (fault := fault_of_include(layer, include[1], allowed)):
                yield f"{name}:{number}: {fault}"


def main() -> int:
    faults = list(find_faults(ROOT))
    print("\n".join(faults) or "The layers are in order")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
