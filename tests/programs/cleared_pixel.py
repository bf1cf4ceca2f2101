"""A whole life of a display, a context and a surface, through nothing but libEGL."""

import ctypes
from ctypes import c_char_p, c_float, c_int, c_void_p

EGL_NONE, EGL_HEIGHT, EGL_WIDTH, EGL_RED_SIZE, EGL_SURFACE_TYPE = 0x3038, 0x3056, 0x3057, 0x3024, 0x3033
GL_COLOR_BUFFER_BIT, GL_RGBA, GL_UNSIGNED_BYTE, GL_RENDERER = 0x4000, 0x1908, 0x1401, 0x1F01
SIZE = 1024  # Enough to wake the workers.


def attributes(*values):
    return (c_int * (len(values) + 1))(*values, EGL_NONE)


def cleared_pixel(red, egl=None):
    """Clears a surface to `red`, out of 255, and returns the red that it reads back."""
    egl = egl or ctypes.CDLL("libEGL.so.1")
    for name in ("eglGetDisplay", "eglCreateContext", "eglCreatePbufferSurface", "eglGetProcAddress"):
        getattr(egl, name).restype = c_void_p

    def gl(name, result, *parameters):
        return ctypes.CFUNCTYPE(result, *parameters)(egl.eglGetProcAddress(name.encode()))

    display, config = c_void_p(egl.eglGetDisplay(None)), c_void_p()
    assert egl.eglInitialize(display, None, None)
    wanted = attributes(EGL_SURFACE_TYPE, 1, EGL_RED_SIZE, 8)
    assert egl.eglChooseConfig(display, wanted, ctypes.byref(config), 1, ctypes.byref(c_int()))
    surface = c_void_p(egl.eglCreatePbufferSurface(display, config, attributes(EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE)))
    assert egl.eglMakeCurrent(display, surface, surface, c_void_p(egl.eglCreateContext(display, config, None, None)))
    assert gl("glGetString", c_char_p, c_int)(GL_RENDERER).startswith(b"Tessera")

    pixels = ctypes.create_string_buffer(4 * SIZE * SIZE)
    gl("glClearColor", None, *[c_float] * 4)(red / 255, 0, 0, 1)
    gl("glClear", None, c_int)(GL_COLOR_BUFFER_BIT)
    gl("glReadPixels", None, *[c_int] * 6, c_void_p)(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels)
    egl.eglReleaseThread()
    egl.eglTerminate(display)
    return pixels.raw[-4]
