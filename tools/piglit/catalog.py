"""The list of tests: piglit's profiles, each test with its command and its scope."""

import ast
import functools
import gzip
import hashlib
import json
import os
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tools.drivers import CACHE
from tools.piglit import scope
from tools.piglit.scope import Scope

PIGLIT = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH")) / "piglit"
PROFILES = [PIGLIT / f"tests/{name}.xml.gz" for name in ("quick_gl", "quick_shader", "glslparser")]
# Our names for piglit's. On the first, OpenGL goes through GLX, and the tests of EGL use X11.
PLATFORMS = {"glx": "mixed_glx_egl", "surfaceless": "surfaceless_egl"}
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Test:
    name: str
    command: list[str]
    scope: Scope
    platforms: tuple[str, ...] = ()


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


def ask_program(command: list[str], probe: Path) -> Scope:
    """Starts a compiled test, with no driver, just far enough to learn which contexts it accepts."""
    environment = {"LD_PRELOAD": str(probe), "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
    output = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace").stdout
    versions = re.search(r"^versions (\d+) (\d+) (\d+)$", output, re.MULTILINE)
    return scope.scope_of_versions(*map(int, versions.groups())) if versions else Scope.OTHER


def find_scope(name: str, kind: str, options: dict[str, Any], command: list[str], probe: Path) -> Scope:
    if scope.needs_lack_of_feature(command) or not Path(command[0]).exists():
        return Scope.OTHER
    if scope.is_about_window_system(name):
        return Scope.WINDOW_SYSTEM
    if kind == "asm_parser":
        return Scope.COMPATIBILITY
    if kind not in ("shader", "glsl_parser"):
        return ask_program(command, probe)
    gl_version = round(options.get("api_version", 0) * 10)
    glsl_version = round(options.get("shader_version", 0) * 100)
    return scope.scope_of_shader(options["api"], gl_version, glsl_version, options.get("extensions", []))


@functools.cache
def is_for_es1(program: Path) -> bool:
    """There, piglit cannot draw into a framebuffer object in place of a window."""
    return program.exists() and b"libpiglitutil_gles1" in program.read_bytes()


def find_platforms(name: str, options: dict[str, Any], program: Path) -> tuple[str, ...]:
    return tuple(
        ours
        for ours, theirs in PLATFORMS.items()
        if theirs in options.get("require_platforms", [theirs])
        and theirs not in options.get("exclude_platforms", [])
        and (ours == "glx" or not (scope.is_about_window_system(name) or is_for_es1(program)))
    )


def read_test(element: ElementTree.Element, probe: Path) -> Test:
    name, kind = element.attrib["name"], element.attrib["type"]
    if not scope.is_group_within(name):
        return Test(name, [], Scope.OTHER)
    options = {option.attrib["name"]: ast.literal_eval(option.attrib["value"]) for option in element.iter("option")}
    command = full_command(kind, options)
    platforms = find_platforms(name, options, Path(command[0]))
    return Test(name, command, find_scope(name, kind, options, command, probe), platforms)


def enumerate_tests(jobs: int) -> list[Test]:
    print("Listing piglit's tests, once", file=sys.stderr)
    probe = context_probe()
    elements = [test for path in PROFILES for test in ElementTree.fromstring(gzip.decompress(path.read_bytes()))]
    with ThreadPoolExecutor(jobs) as pool:
        return sorted(pool.map(lambda element: read_test(element, probe), elements), key=lambda test: test.name)


def load_tests(jobs: int) -> list[Test]:
    """The tests that count, on any platform."""
    if not PIGLIT.exists():
        sys.exit(f"{PIGLIT} is missing: install Debian's piglit package")
    cache = cached_path("piglit-tests", ".json", [*PROFILES, HERE / "catalog.py", HERE / "scope.py"])
    if not cache.exists():
        tests = [test for test in enumerate_tests(jobs) if test.scope != Scope.OTHER]
        rows = [(test.name, test.command, test.scope.value, test.platforms) for test in tests]
        partial = cache.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(rows))
        partial.replace(cache)
    rows = json.loads(cache.read_text())
    return [Test(name, command, Scope(value), tuple(platforms)) for name, command, value, platforms in rows]
