"""Opens a window with GLFW or SDL2, on whichever display there is, and draws the same frame in it for ever."""

import ctypes
import math
import os
import sys
import time
from collections.abc import Callable

WIDTH, HEIGHT = 800, 600

GL_TRIANGLE_FAN = 0x6
GL_COLOR_BUFFER_BIT = 0x4000
GL_RENDERER = 0x1F01
SDL_INIT_VIDEO = 0x20
SDL_WINDOW_OPENGL = 0x2

gl = ctypes.CDLL("libOpenGL.so.0")


def open_with_glfw() -> Callable[[], object]:
    """Like open_with_sdl2(), returns what shows a frame."""
    glfw = ctypes.CDLL(f"{sys.prefix}/lib/libglfw.so.3")
    glfw.glfwCreateWindow.restype = ctypes.c_void_p
    window = ctypes.c_void_p(glfw.glfwInit() and glfw.glfwCreateWindow(WIDTH, HEIGHT, b"GLFW", None, None))
    if not window:
        reason = ctypes.c_char_p()
        glfw.glfwGetError(ctypes.byref(reason))
        sys.exit(f"GLFW made no window: {reason.value!r}")
    glfw.glfwMakeContextCurrent(window)
    return lambda: (glfw.glfwSwapBuffers(window), glfw.glfwPollEvents())


def open_with_sdl2() -> Callable[[], object]:
    os.environ["SDL_VIDEODRIVER"] = "wayland" if "WAYLAND_DISPLAY" in os.environ else "x11"
    os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"
    sdl = ctypes.CDLL("libSDL2-2.0.so.0")
    sdl.SDL_CreateWindow.restype = sdl.SDL_GL_CreateContext.restype = ctypes.c_void_p
    sdl.SDL_GetError.restype = ctypes.c_char_p
    sdl.SDL_Init(SDL_INIT_VIDEO)
    window = ctypes.c_void_p(sdl.SDL_CreateWindow(b"SDL2", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL))
    if not window or not sdl.SDL_GL_CreateContext(window):
        sys.exit(f"SDL2 made no window: {sdl.SDL_GetError()!r}")
    return lambda: (sdl.SDL_GL_SwapWindow(window), sdl.SDL_PumpEvents())


def draw_colour_wheel() -> None:
    gl.glClearColor(*map(ctypes.c_float, (0.1, 0.15, 0.25, 1)))
    gl.glClear(GL_COLOR_BUFFER_BIT)
    gl.glBegin(GL_TRIANGLE_FAN)
    gl.glColor3ub(255, 255, 255)
    gl.glVertex2i(0, 0)
    for degrees in range(0, 361, 10):
        angle = math.radians(degrees)
        gl.glColor3ub(*(round(127 + 127 * math.cos(angle + third * math.tau / 3)) for third in range(3)))
        gl.glVertex2f(*map(ctypes.c_float, (0.9 * math.cos(angle) * HEIGHT / WIDTH, 0.9 * math.sin(angle))))
    gl.glEnd()


def main(toolkit: str) -> None:
    show_frame = {"glfw": open_with_glfw, "sdl2": open_with_sdl2}[toolkit]()
    gl.glGetString.restype = ctypes.c_char_p
    print("Renderer:", gl.glGetString(GL_RENDERER).decode())
    while True:
        draw_colour_wheel()
        show_frame()
        time.sleep(0.05)


if __name__ == "__main__":
    main(sys.argv[1])
