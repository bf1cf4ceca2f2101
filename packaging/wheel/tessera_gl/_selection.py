"""Does for a running process what `tessera run` does for a new one.

The loader read LD_LIBRARY_PATH when the process started. But asked for a name, it looks first among the libraries that
it has loaded, so we load ours by their paths.
"""

import ctypes
import os
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
DRIVER = ROOT / "lib"
GLVND = ROOT / "lib/glvnd"

# In each list, a library comes after those that it needs. The ones with no version are aliases.
FRONTS = ["libEGL_tessera.so.0", "libGLX_tessera.so.0", "libOSMesa.so.8", "libOSMesa.so"]
EGL = ["libEGL.so.1", "libEGL.so"]
GL = ["libOpenGL.so.0", "libOpenGL.so", "libGLESv1_CM.so.1", "libGLESv1_CM.so", "libGLESv2.so.2", "libGLESv2.so"]
GLX = ["libGLX.so.0", "libGLX.so", "libGL.so.1", "libGL.so"]
DISPATCH = "libGLdispatch.so.0"

EGL_EXTENSIONS = 0x3055


def can_load(name: str, mode: int = os.RTLD_LOCAL) -> bool:
    try:
        ctypes.CDLL(name, mode)
    except OSError:
        return False
    return True


def is_loaded(name: str) -> bool:
    return can_load(name, os.RTLD_NOLOAD)


def load(folder: Path, names: list[str]) -> None:
    for name in names:
        if not is_loaded(name):
            ctypes.CDLL(str(folder / name))


def too_late(reason: str) -> ImportError:
    return ImportError(f"tessera_gl was imported too late: {reason}. Import it before anything that uses OpenGL, "
                       "or start the program with `tessera run`.")


def refuse_other_drivers() -> None:
    maps = os.fsdecode(Path("/proc/self/maps").read_bytes())
    for path in map(Path, re.findall(r"/.*/lib(?:EGL_|GLX_|OSMesa)[^/\n]*", maps)):
        if not path.with_name("libtessera.so").exists():
            raise too_late(f"this process has already loaded {path}")


def refuse_empty_egl() -> None:
    """libEGL looks for drivers only once. It has no extensions if it found none."""
    query_string = ctypes.CDLL(EGL[0]).eglQueryString
    query_string.restype = ctypes.c_char_p
    if not query_string(None, EGL_EXTENSIONS):
        raise too_late("EGL has already looked for drivers, and found none")


def put_first(variable: str, ours: list[str]) -> None:
    inherited = os.environ.get(variable)
    others = [entry for entry in inherited.split(":") if entry not in ours] if inherited else []
    os.environ[variable] = ":".join(ours + others)


def set_variables() -> None:
    os.environ["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(next(ROOT.glob("share/glvnd/egl_vendor.d/*.json")))
    os.environ["__GLX_VENDOR_LIBRARY_NAME"] = "tessera"
    put_first("LD_LIBRARY_PATH", [str(DRIVER), str(GLVND)])
    # A conda environment's Python looks in its own lib/ before LD_LIBRARY_PATH.
    if Path(sys.base_prefix, "conda-meta").exists() and Path(sys.base_prefix, "lib/libOSMesa.so.8").exists():
        put_first("LD_PRELOAD", ["libOSMesa_tessera.so"])


def load_glvnd() -> None:
    if is_loaded(DISPATCH):
        # The GL libraries are tables of places in libGLdispatch, and must be of its version. libEGL need not be.
        load(GLVND, EGL)
    else:
        load(GLVND, [DISPATCH, *EGL, *GL, *(GLX if can_load("libX11.so.6") else [])])


def select_driver() -> None:
    if re.search("[:;]", str(ROOT)):
        raise ImportError(f"tessera_gl cannot work in {ROOT}: the loader would split that path at its ':' or ';'")
    refuse_other_drivers()
    set_variables()
    try:
        load(DRIVER, FRONTS)
        load_glvnd()
    except OSError as error:
        raise ImportError(f"tessera_gl cannot load the driver: {error}") from error
    refuse_empty_egl()
