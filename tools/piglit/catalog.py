"""The list of tests: piglit's profiles, each test with its command and its scope."""

import ast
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
from tools.piglit.scope import Scope, is_group_within, needs_lack_of_feature, scope_of_shader, scope_of_versions

PIGLIT = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH")) / "piglit"
PROFILES = [PIGLIT / f"tests/{name}.xml.gz" for name in ("quick_gl", "quick_shader", "glslparser")]
PLATFORM = "surfaceless_egl"
ENVIRONMENT = {"PIGLIT_PLATFORM": PLATFORM, "PIGLIT_SOURCE_DIR": str(PIGLIT), "PIGLIT_NO_WINDOW": "1"}
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Test:
    name: str
    command: list[str]
    scope: Scope


def cached_path(stem: str, suffix: str, inputs: list[Path]) -> Path:
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    return CACHE / f"{stem}-{digest}{suffix}"


def context_shim() -> Path:
    source = HERE / "context_shim.c"
    library = cached_path("context-shim", ".so", [source])
    if not library.exists():
        subprocess.run(["clang-19", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


def full_command(kind: str, options: dict[str, Any]) -> list[str]:
    """Completes a profile's command as piglit's own framework does."""
    program, *arguments = options["command"]
    if kind in ("shader", "glsl_parser"):
        arguments[0] = str(PIGLIT / arguments[0])
    elif kind == "gl_builtin":
        arguments[0] = str(PIGLIT / "tests" / arguments[0])
    if kind in ("shader", "gl"):
        arguments += ["-auto", "-fbo"] if options["run_concurrent"] else ["-auto"]
    return [str(PIGLIT / "bin" / program), *arguments]


def ask_program(command: list[str], shim: Path) -> Scope:
    """Starts a compiled test, with no driver, just far enough to learn which contexts it accepts."""
    environment = {**os.environ, **ENVIRONMENT, "LD_PRELOAD": str(shim), "SHIM_REPORT": "1"}
    environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = os.devnull
    if not Path(command[0]).exists():
        return Scope.OTHER
    output = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace").stdout
    versions = re.search(r"^versions (\d+) (\d+)$", output, re.MULTILINE)
    return scope_of_versions(int(versions[1]), int(versions[2])) if versions else Scope.OTHER


def read_test(element: ElementTree.Element, shim: Path) -> Test:
    name, kind = element.attrib["name"], element.attrib["type"]
    if not is_group_within(name):
        return Test(name, [], Scope.OTHER)
    options = {option.attrib["name"]: ast.literal_eval(option.attrib["value"]) for option in element.iter("option")}
    if PLATFORM not in options.get("require_platforms", [PLATFORM]) or PLATFORM in options.get("exclude_platforms", []):
        return Test(name, [], Scope.OTHER)
    command = full_command(kind, options)
    if needs_lack_of_feature(command):
        return Test(name, [], Scope.OTHER)
    if kind not in ("shader", "glsl_parser"):
        return Test(name, command, ask_program(command, shim))
    gl_version = round(options.get("api_version", 0) * 10)
    glsl_version = round(options.get("shader_version", 0) * 100)
    return Test(name, command, scope_of_shader(options["api"], gl_version, glsl_version, options.get("extensions", [])))


def enumerate_tests(jobs: int) -> list[Test]:
    print("Listing piglit's tests, once", file=sys.stderr)
    shim = context_shim()
    elements = [test for path in PROFILES for test in ElementTree.fromstring(gzip.decompress(path.read_bytes()))]
    with ThreadPoolExecutor(jobs) as pool:
        return sorted(pool.map(lambda element: read_test(element, shim), elements), key=lambda test: test.name)


def load_tests(jobs: int) -> list[Test]:
    """The tests within OpenGL 3.3, in either profile."""
    if not PIGLIT.exists():
        sys.exit(f"{PIGLIT} is missing: install Debian's piglit package")
    cache = cached_path("piglit-tests", ".json", [*PROFILES, HERE / "catalog.py", HERE / "scope.py"])
    if not cache.exists():
        tests = [test for test in enumerate_tests(jobs) if test.scope != Scope.OTHER]
        rows = [(test.name, test.command, test.scope.value) for test in tests]
        partial = cache.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(rows))
        partial.replace(cache)
    return [Test(name, command, Scope(scope)) for name, command, scope in json.loads(cache.read_text())]
