"""The drivers that the tools run programs on: this checkout's Tessera, and Mesa's llvmpipe."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tessera-tools"

# Part of the driver's warning that it had to go on without its compiler process.
COMPILER_WARNING = "tessera-jit"


@dataclass(frozen=True)
class Driver:
    name: str  # How its GL_RENDERER starts.
    manifest: Path
    glx_vendor: str
    preload: str = ""
    library_path: str = ""

    def environment(self) -> dict[str, str]:
        """The environment in which libglvnd has this driver and no other."""
        vendors = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(self.manifest), "__GLX_VENDOR_LIBRARY_NAME": self.glx_vendor}
        libraries = {"LD_PRELOAD": self.preload, "LD_LIBRARY_PATH": self.library_path}
        return {**os.environ, **vendors, **libraries, "EGL_PLATFORM": "surfaceless"}

    def check_renderer(self, renderer: str) -> None:
        if not renderer.startswith(self.name):
            sys.exit(f"expected the renderer to be {self.name}, but it is '{renderer}'")


def check_exit(what: str, status: int, messages: str) -> None:
    """`messages` is the process's standard error."""
    if status != 0 or COMPILER_WARNING in messages:
        sys.exit(f"{messages}{what} failed (exit status {status})")


def conda_environment(name: str, packages: list[str]) -> Path:
    """Installs conda-forge packages at first use, and returns their prefix."""
    prefix = CACHE / name
    stamp = CACHE / f"{name}.packages"
    wanted = " ".join(packages)
    if not (prefix.exists() and stamp.exists() and stamp.read_text() == wanted):
        if not shutil.which("micromamba"):
            sys.exit(f"installing {wanted} from conda-forge needs micromamba on the PATH")
        print(f"Installing {wanted} from conda-forge into {prefix}", file=sys.stderr)
        command = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        if subprocess.run([*command, "--prefix", str(prefix), *packages]).returncode != 0:
            sys.exit(f"micromamba could not install {wanted}")
        stamp.write_text(wanted)
    return prefix


def tessera(build: Path = BUILD) -> Driver:
    manifest = build / "share/glvnd/egl_vendor.d/60_tessera.json"
    if not manifest.exists():
        sys.exit(f"{manifest} is missing: build Tessera first")
    return Driver("Tessera", manifest, "tessera", library_path=str(build / "lib"))


def sanitized_tessera() -> Driver:
    """The tree that scripts/sanitize builds, for programs that were themselves built without AddressSanitizer."""
    command = ["clang-19", f"-print-file-name=libclang_rt.asan-{os.uname().machine}.so"]
    return replace(tessera(ROOT / "build-address"), preload=subprocess.check_output(command, text=True).strip())


def llvmpipe() -> Driver:
    libraries = conda_environment("mesa", ["mesalib=26.2"]) / "lib"
    # The package's own manifest gives a bare file name, which would find the system's older Mesa.
    manifest = CACHE / "mesa.json"
    vendor = {"library_path": str(libraries / "libEGL_mesa.so.0")}
    text = json.dumps({"file_format_version": "1.0.0", "ICD": vendor})
    if not manifest.exists() or manifest.read_text() != text:  # Another run may be reading it.
        manifest.write_text(text)
    # Its LLVM needs a newer C++ runtime than the one that a program would load first. GLX has no manifest, and takes a
    # library that is already loaded.
    preload = f"{libraries / 'libstdc++.so.6'} {libraries / 'libGLX_mesa.so.0'}"
    return Driver("llvmpipe", manifest, "mesa", preload=preload)


def debian_llvmpipe() -> Driver:
    """The peer for OpenGL ES, which conda-forge's Mesa lacks."""
    manifest = Path("/usr/share/glvnd/egl_vendor.d/50_mesa.json")
    if not manifest.exists():
        sys.exit(f"{manifest} is missing: install Debian's libegl-mesa0 and libgl1-mesa-dri")
    return Driver("llvmpipe", manifest, "mesa")


def guest_python() -> Path:
    """A Python with the packages that the examples, the programs and the benchmark draw with."""
    packages = ["python=3.12", "glfw=3.4", "moderngl=5", "mujoco-python=3", "numpy", "pillow", "pyopengl", "vtk-base=9"]
    return conda_environment("python", packages) / "bin/python"
