"""The list of tests: piglit's profiles, each test with its command and its part."""

import ast
import gzip
import hashlib
import json
import os
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tools.drivers import CACHE
from tools.piglit.parts import Part, links_to, part_of_program, part_of_shader

PIGLIT = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH")) / "piglit"
PROFILES = [PIGLIT / f"tests/{name}.xml.gz" for name in ("quick_gl", "quick_shader", "glslparser")]
ES1_LIBRARY = b"libpiglitutil_gles1"
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Test:
    name: str
    command: list[str]
    part: Part
    needs_x11: bool


def cached_path(stem: str, suffix: str, inputs: list[Path]) -> Path:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    return CACHE / f"{stem}-{digest}{suffix}"


def context_probe() -> Path:
    source = HERE / "context_probe.c"
    library = cached_path("context-probe", ".so", [source])
    if not library.exists():
        subprocess.run(["clang-19", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


def full_command(kind: str, options: dict[str, Any]) -> list[str]:
    """Completes a profile's command as piglit's own framework does."""
    if kind == "asm_parser":
        return [str(PIGLIT / "bin/asmparsertest"), options["type_"], str(PIGLIT / options["filename"])]
    program, *arguments = options["command"]
    if kind in ("shader", "glsl_parser"):
        arguments[0] = str(PIGLIT / arguments[0])
    elif kind == "gl_builtin":
        arguments[0] = str(PIGLIT / "tests" / arguments[0])
    if kind in ("shader", "gl"):
        # With -fbo, a test that asks for a multisample window skips on any driver.
        needs_window = not options["run_concurrent"] or any(word.startswith("-samples=") for word in arguments)
        arguments += ["-auto"] if needs_window else ["-auto", "-fbo"]
    return [str(PIGLIT / "bin" / program), *arguments]


def find_part(name: str, kind: str, options: dict[str, Any], command: list[str], probe: Path) -> Part:
    if kind == "asm_parser":
        return Part.COMPATIBILITY
    if kind in ("shader", "glsl_parser"):
        return part_of_shader(options["api"], options.get("api_version", 0), options.get("shader_version", 0))
    return part_of_program(name, command, probe)


def read_test(element: ElementTree.Element, probe: Path) -> Test:
    name, kind = element.attrib["name"], element.attrib["type"]
    options = {option.attrib["name"]: ast.literal_eval(option.attrib["value"]) for option in element.iter("option")}
    command = full_command(kind, options)
    part = find_part(name, kind, options, command, probe)
    # In OpenGL ES 1.1, piglit cannot draw into a framebuffer object in place of a window.
    needs_x11 = part == Part.WINDOW_SYSTEM or "require_platforms" in options or links_to(command[0], ES1_LIBRARY)
    return Test(name, command, part, needs_x11)


def enumerate_tests(jobs: int) -> list[Test]:
    print("Listing piglit's tests, once", file=sys.stderr)
    probe = context_probe()
    elements = [test for path in PROFILES for test in ElementTree.fromstring(gzip.decompress(path.read_bytes()))]
    with ThreadPoolExecutor(jobs) as pool:
        return sorted(pool.map(lambda element: read_test(element, probe), elements), key=lambda test: test.name)


def load_tests(jobs: int) -> list[Test]:
    if not PIGLIT.exists():
        sys.exit(f"{PIGLIT} is missing: install Debian's piglit package")
    cache = cached_path("piglit-tests", ".json", [*PROFILES, HERE / "catalog.py", HERE / "parts.py"])
    if not cache.exists():
        rows = [(test.name, test.command, test.part.value, test.needs_x11) for test in enumerate_tests(jobs)]
        partial = cache.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(rows))
        partial.replace(cache)
    rows = json.loads(cache.read_text())
    return [Test(name, command, Part(part), needs_x11) for name, command, part, needs_x11 in rows]
