"""Steers Python's OpenGL toolkits to an interface that works here. What the user has set always stays."""

import os
import sys
import warnings

from tessera_gl._selection import can_load


def choose_headless_interfaces() -> None:
    """By default the toolkits want a window."""
    if "mujoco" in sys.modules and not os.environ.get("MUJOCO_GL"):
        warnings.warn("tessera_gl was imported too late for MuJoCo, which has chosen GLFW and cannot render without "
                      "a display. Import tessera_gl before mujoco.", RuntimeWarning)
    os.environ.setdefault("MUJOCO_GL", "osmesa" if os.environ.get("PYOPENGL_PLATFORM") == "osmesa" else "egl")
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")


def configure_toolkits() -> None:
    # moderngl would search the disk for libglvnd, and find none or a second copy.
    os.environ.setdefault("GLCONTEXT_LINUX_LIBEGL", "libEGL.so.1")
    os.environ.setdefault("GLCONTEXT_LINUX_LIBGL", "libGL.so.1" if can_load("libGL.so.1") else "libOpenGL.so.0")
    if not os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY"):
        choose_headless_interfaces()
