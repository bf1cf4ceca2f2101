"""A small OpenGL program for tests to build on, through nothing but libEGL."""

import ctypes
import re
from ctypes import byref, c_char_p, c_float, c_int, c_void_p
from pathlib import Path

HEADERS = "".join(Path("/usr/include", name).read_text() for name in ("GL/gl.h", "GL/glext.h", "EGL/egl.h"))
CONSTANTS = {name: int(value, 0) for name, value in re.findall(r"#define (E?GL_\w+)\s+(0x[0-9A-F]+)", HEADERS)}
SIZE = 64

egl = ctypes.CDLL("libEGL.so.1")
for _name in ("eglGetDisplay", "eglCreateContext", "eglCreatePbufferSurface", "eglGetProcAddress"):
    getattr(egl, _name).restype = c_void_p


def argument(value):
    """Constants go by name, as in "GL_RGBA" or "GL_COLOR_BUFFER_BIT"."""
    return CONSTANTS[value] if isinstance(value, str) else c_float(value) if isinstance(value, float) else value


def gl(name, *arguments, result=c_int):
    return ctypes.CFUNCTYPE(result)(egl.eglGetProcAddress(b"gl" + name.encode()))(*map(argument, arguments))


def attributes(*values):
    return (c_int * (len(values) + 1))(*map(argument, (*values, "EGL_NONE")))


def start(size=SIZE):
    """Makes a compatibility context current on a pbuffer, and returns the function that swaps."""
    display, config = c_void_p(egl.eglGetDisplay(None)), c_void_p()
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(argument("EGL_OPENGL_API"))
    wanted = attributes("EGL_SURFACE_TYPE", "EGL_PBUFFER_BIT", "EGL_RED_SIZE", 8, "EGL_ALPHA_SIZE", 8)
    assert egl.eglChooseConfig(display, wanted, byref(config), 1, byref(c_int()))
    surface = c_void_p(egl.eglCreatePbufferSurface(display, config, attributes("EGL_WIDTH", size, "EGL_HEIGHT", size)))
    assert egl.eglMakeCurrent(display, surface, surface, c_void_p(egl.eglCreateContext(display, config, None, None)))
    assert gl("GetString", "GL_RENDERER", result=c_char_p).startswith(b"Tessera")
    return lambda: egl.eglSwapBuffers(display, surface)


def generate(kind):
    name = c_int()
    gl("Gen" + kind, 1, byref(name))
    return name.value


def shader(kind, source):
    name = gl("CreateShader", f"GL_{kind}_SHADER")
    gl("ShaderSource", name, 1, byref(c_char_p(source)), None)
    gl("CompileShader", name)
    return name


def program(fragment_source):
    name = gl("CreateProgram")
    gl("AttachShader", name, shader("FRAGMENT", fragment_source))
    gl("LinkProgram", name)
    return name


def draw():
    """Blue of half alpha, with an opaque red top left quarter."""
    gl("ClearColor", 0.0, 0.0, 1.0, 0.5)
    gl("Clear", "GL_COLOR_BUFFER_BIT")
    gl("Color3f", 1.0, 0.0, 0.0)
    gl("Recti", -1, 0, 0, 1)


def read(size=SIZE, components="GL_RGBA"):
    pixels = ctypes.create_string_buffer(4 * size * size)
    gl("ReadPixels", 0, 0, size, size, components, "GL_UNSIGNED_BYTE", pixels)
    return pixels.raw
