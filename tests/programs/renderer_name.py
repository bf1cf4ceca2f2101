"""Prints GL_RENDERER of a 3.3 core context on the default EGL display."""

import ctypes
import sys

EGL_OPENGL_API = 0x30A2
EGL_CONTEXT_MAJOR_VERSION = 0x3098
EGL_CONTEXT_MINOR_VERSION = 0x30FB
EGL_NONE = 0x3038
GL_RENDERER = 0x1F01


def main() -> None:
    egl = ctypes.CDLL("libEGL.so.1")
    gl = ctypes.CDLL("libOpenGL.so.0")
    egl.eglGetDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
    gl.glGetString.restype = ctypes.c_char_p

    display = ctypes.c_void_p(egl.eglGetDisplay(None))
    if not egl.eglInitialize(display, None, None):
        sys.exit("libglvnd could not load the driver")
    egl.eglBindAPI(EGL_OPENGL_API)
    version = (ctypes.c_int * 5)(EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE)
    context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, version))
    if not context or not egl.eglMakeCurrent(display, None, None, context):
        sys.exit("the driver made no 3.3 core context")
    print(gl.glGetString(GL_RENDERER).decode())


if __name__ == "__main__":
    main()
