"""Sorts tests into parts by the context that they ask for. Each part has a line in the summary."""

import enum
import functools
import os
import re
import subprocess
from pathlib import Path


class Part(enum.Enum):
    CORE = "core"  # Accepts a core context.
    COMPATIBILITY = "compatibility"  # Demands the compatibility profile.
    ES = "es"  # Is for OpenGL ES.
    WINDOW_SYSTEM = "window-system"  # Is about GLX, EGL or WGL, and makes its own context.


@functools.cache
def links_to(program: str, library: bytes) -> bool:
    return library in Path(program).read_bytes()


def part_of_shader(api: str, gl_version: float, glsl_version: float) -> Part:
    """For shader_runner and glslparsertest, which ask for a core context only from OpenGL 3.1 or GLSL 1.40 on."""
    if api.startswith("gles"):
        return Part.ES
    return Part.CORE if api == "core" and (gl_version >= 3.1 or glsl_version >= 1.4) else Part.COMPATIBILITY


def part_of_program(name: str, command: list[str], probe: Path) -> Part:
    """Starts a compiled test, with no driver, just far enough to learn which contexts it accepts."""
    if name.startswith(("glx@", "spec@egl")) or not Path(command[0]).exists():
        return Part.WINDOW_SYSTEM
    if links_to(command[0], b"libpiglitutil_gles"):
        return Part.ES
    environment = {"LD_PRELOAD": str(probe), "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
    output = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace").stdout
    core_version = re.search(r"^core version (\d+)$", output, re.MULTILINE)
    if not core_version:
        return Part.WINDOW_SYSTEM
    return Part.CORE if int(core_version[1]) else Part.COMPATIBILITY
