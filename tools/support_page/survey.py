"""Prints, as JSON, what the driver in the environment reports. DISPLAY must name an X server."""

import ctypes
import json
import re
import sys
import xml.etree.ElementTree as ElementTree
from ctypes import c_char_p, c_float, c_int, c_int64, c_void_p
from typing import Any

REGISTRY = ElementTree.parse("/usr/share/khronos-api/gl.xml")
GL = {each.attrib["name"]: int(each.attrib["value"], 0) for each in REGISTRY.iterfind("enums/enum")}
IS_LIMIT = re.compile(r"GL_((MAX|MIN)_|.*(_ALIGNMENT|SUBPIXEL_BITS|_WIDTH_RANGE|_SIZE_RANGE)$)")
IS_STATE = re.compile(r"PACK_|MIN_SAMPLE_SHADING|COMPILER_THREADS")
INDEXED_LIMITS = ("GL_MAX_COMPUTE_WORK_GROUP_COUNT", "GL_MAX_COMPUTE_WORK_GROUP_SIZE")

EGL_NONE, EGL_VERSION, EGL_EXTENSIONS, EGL_OPENGL_ES_API, EGL_OPENGL_API = 0x3038, 0x3054, 0x3055, 0x30A0, 0x30A2
MAJOR_VERSION, MINOR_VERSION, PROFILE_MASK, EGL_PLATFORM_X11 = 0x3098, 0x30FB, 0x30FD, 0x31D5
GLX_VERSION, GLX_EXTENSIONS = 2, 3
APIS = {
    "Core": (EGL_OPENGL_API, [MAJOR_VERSION, 3, MINOR_VERSION, 2, PROFILE_MASK, 1]),
    "Compatibility": (EGL_OPENGL_API, [MAJOR_VERSION, 3, MINOR_VERSION, 2, PROFILE_MASK, 2]),
    "ES 3": (EGL_OPENGL_ES_API, [MAJOR_VERSION, 3]),
    "ES 1": (EGL_OPENGL_ES_API, [MAJOR_VERSION, 1]),
}

egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = c_void_p
egl.eglQueryString.restype = c_char_p


def gl(name: str, *arguments: Any, result: Any = c_int) -> Any:
    return ctypes.CFUNCTYPE(result)(egl.eglGetProcAddress(name.encode()))(*arguments)


def gl_string(name: str) -> str:
    """Empty if the API has no such string."""
    text = gl("glGetString", GL[name], result=c_char_p) or b""
    gl("glGetError")
    return text.decode()


def extensions() -> list[str]:
    if names := gl_string("GL_EXTENSIONS").split():
        return names
    indices = range(int(query("GL_NUM_EXTENSIONS")[0]))
    return [gl("glGetStringi", GL["GL_EXTENSIONS"], index, result=c_char_p).decode() for index in indices]


def read_values(getter: str, kind: Any, *arguments: int) -> list[float]:
    unwritten = -12345
    values = (kind * 16)(*[unwritten] * 16)
    gl(getter, *arguments, values)
    return [] if gl("glGetError") else [value for value in values if value != unwritten]


def query(name: str) -> list[float]:
    """Empty if the API has no such constant. Floats cannot hold the large ones, and ES 1 has no wide integers."""
    if name in INDEXED_LIMITS:
        return [value for axis in range(3) for value in read_values("glGetIntegeri_v", c_int, GL[name], axis)]
    floats = read_values("glGetFloatv", c_float, GL[name])
    is_large = any(abs(value) >= 1 << 24 for value in floats)
    return (is_large and read_values("glGetInteger64v", c_int64, GL[name])) or floats


def limit_names() -> list[str]:
    """Of the names that a constant has, one that a version of OpenGL uses is best, and then the ARB's."""
    in_versions = {each.attrib["name"] for each in REGISTRY.iterfind("feature/require/enum")}
    names = [name for name in GL if IS_LIMIT.match(name) and not IS_STATE.search(name)]
    names.sort(key=lambda name: (name in in_versions, name.endswith("_ARB")))
    return sorted({GL[name]: name for name in names}.values())


def survey_context(display: c_void_p, api: int, attributes: list[int]) -> dict[str, Any]:
    egl.eglBindAPI(api)
    context = c_void_p(egl.eglCreateContext(display, None, None, (c_int * 16)(*attributes, EGL_NONE)))
    if not (egl.eglMakeCurrent(display, None, None, context) and gl_string("GL_RENDERER").startswith("Tessera")):
        sys.exit("there is no context on Tessera")
    return {
        "version": gl_string("GL_VERSION"),
        "language": gl_string("GL_SHADING_LANGUAGE_VERSION"),
        "extensions": extensions(),
        "limits": {name: values for name in limit_names() if (values := query(name))},
    }


def survey_glx() -> dict[str, Any]:
    xlib, glx = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libGLX.so.0")
    xlib.XOpenDisplay.restype = c_void_p
    glx.glXQueryServerString.restype = c_char_p
    display = c_void_p(xlib.XOpenDisplay(None))
    version, names = (glx.glXQueryServerString(display, 0, name).decode() for name in (GLX_VERSION, GLX_EXTENSIONS))
    return {"version": version, "extensions": names.split()}


def main() -> None:
    display = c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_X11, None, None))
    if not egl.eglInitialize(display, None, None):
        sys.exit("eglInitialize failed")
    names = [name for owner in (None, display) for name in egl.eglQueryString(owner, EGL_EXTENSIONS).decode().split()]
    egl_facts = {"version": egl.eglQueryString(display, EGL_VERSION).decode(), "extensions": names}
    contexts = {title: survey_context(display, *request) for title, request in APIS.items()}
    print(json.dumps({"contexts": contexts, "window_systems": {"EGL": egl_facts, "GLX": survey_glx()}}))


if __name__ == "__main__":
    main()
