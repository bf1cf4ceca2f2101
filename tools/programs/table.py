"""The programs, and how to get a picture out of each."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tools import drivers, pictures
from tools.displays import HEIGHT, WIDTH, Display, wayland, x11
from tools.programs.trial import Failure, Trial

INPUTS = Path(__file__).parent / "inputs"
SCREEN = f"{WIDTH}x{HEIGHT}"

# `glmark2 --validate` has no reference values for these, nor for "ideas", whose first frame is black.
UNVALIDATED_SCENES = ["jellyfish", "terrain", "shadow", "refract"]

# Where the CPU has F16C, Debian's llvmpipe computes mediump in 16 bits, which gives the terrain other hills.
FULL_PRECISION = {"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"}


@dataclass(frozen=True)
class Program:
    name: str
    display: Callable[[], AbstractContextManager[Display | None]]
    # Either leaves a picture, or returns words that must be the same on both drivers.
    draw: Callable[[Trial], str | None]
    peer: Callable[[], drivers.Driver] = drivers.llvmpipe


EsProgram = partial(Program, peer=drivers.debian_llvmpipe)


def glxinfo(trial: Trial) -> str:
    output = trial.run(["glxinfo"], "OpenGL renderer string:")
    return ", ".join(line for line in output.splitlines() if line.startswith(("direct rendering", "GLX version")))


def glxgears(trial: Trial) -> None:
    trial.stop_the_clock()
    trial.photograph(["glxgears", "-info", "-geometry", SCREEN], "GL_RENDERER *=")


def glmark2_validation(program: str, trial: Trial) -> str:
    output = trial.run([program, "--validate"], "GL_RENDERER:")
    if "Validation: Failure" in output:
        raise Failure(output)
    return f"{output.count('Validation: Success')} successes, {output.count('Validation: Unknown')} unknown"


def glmark2_scene(program: str, scene: str, trial: Trial) -> None:
    trial.stop_the_clock()
    if program == "glmark2-es2":
        trial.variables |= FULL_PRECISION
    trial.photograph([program, "--size", SCREEN, "--benchmark", scene], "GL_RENDERER:")


def apitrace(program: str, platform: str, trial: Trial) -> None:
    """Traces a few frames and replays them. On Tessera, the last must be the very frame that the program presented."""
    trial.stop_the_clock()  # It also keeps the two drivers on the same frame.
    api, replayer = ("egl", "eglretrace") if program == "glmark2-es2" else ("gl", "glretrace")
    trial.variables |= {"TESSERA_CAPTURE": "presented"} | (FULL_PRECISION if api == "egl" else {})
    scene = [program, "--size", SCREEN, "--benchmark", "shadow:nframes=3"]
    trial.run(["apitrace", "trace", "--api", api, "--output", "calls.trace", *scene], "GL_RENDERER:")
    trial.variables |= {"TESSERA_CAPTURE": "", "WAFFLE_PLATFORM": platform}
    trial.run([replayer, "--snapshot-prefix", "replayed-", "calls.trace"])
    max(trial.home.glob("replayed-*.png")).replace(trial.picture)
    if trial.driver == drivers.tessera():
        difference = pictures.compare(max(trial.home.glob("presented/*.png")), trial.picture)
        if difference.mean != 0:
            raise Failure(f"the replayed frame is not the traced one: {difference}")


def check_es_renderer(trial: Trial) -> None:
    """For programs that do not name their renderer: asks one that does, on the same display."""
    program = "glmark2-es2-wayland" if trial.is_on_wayland() else "glmark2-es2"
    trial.run([program, "--benchmark", "clear:nframes=1"], "GL_RENDERER:")


def es2gears(trial: Trial) -> None:
    check_es_renderer(trial)
    trial.stop_the_clock()
    trial.photograph(["es2gears_wayland" if trial.is_on_wayland() else "es2gears_x11"], enlarged_window="es2gears")


def gtk(trial: Trial) -> None:
    """If GTK cannot use OpenGL ES, it says so and draws with Cairo."""
    check_es_renderer(trial)
    trial.variables |= {"GDK_DEBUG": "gl-gles,gl-egl", "GSK_RENDERER": "gl", "GTK_A11Y": "none"}
    output = trial.photograph(["gtk4-builder-tool", "preview", "--css", INPUTS / "form.css", INPUTS / "form.ui"])
    if "Failed to realize renderer" in output:
        raise Failure(output)


def openscad(options: list[str], trial: Trial) -> None:
    trial.run(["openscad", "--info"], "GL Renderer:")
    trial.run(["openscad", f"--imgsize={WIDTH},{HEIGHT}", *options, "-o", trial.picture, INPUTS / "bracket.scad"])


def qt_quick(trial: Trial) -> None:
    platform = "wayland" if trial.is_on_wayland() else "xcb"
    trial.variables |= {"QSG_INFO": "1", "QSG_RHI_BACKEND": "opengl", "QT_QPA_PLATFORM": platform}
    trial.photograph(["/usr/lib/qt6/bin/qml", INPUTS / "cards.qml"], "RENDERER:")


def openarena(renderer: str, trial: Trial) -> None:
    """A timed demo moves on by a fixed step for each frame, so both drivers stop at the same one."""
    settings = {"net_enabled": 0, "s_initsound": 0, "com_hunkMegs": 256, "cl_renderer": renderer, "timedemo": 1}
    settings |= {"r_fullscreen": 0, "r_mode": -1, "r_customwidth": WIDTH, "r_customheight": HEIGHT, "cg_draw2D": 0}
    settings["con_notifytime"] = 0  # Messages fade by the wall clock.
    options = [word for name, value in settings.items() for word in ("+set", name, str(value))]
    script = ["+demo", "demo088-test1", "+wait", "60", "+screenshot", "frame", "+wait", "4", "+quit"]
    output = trial.run(["/usr/games/openarena", *options, *script], "GL_RENDERER:")
    if "\nERROR: " in output:  # The game falls back to its menu.
        raise Failure(output)
    convert = "import sys, PIL.Image; PIL.Image.open(sys.argv[1]).save(sys.argv[2])"
    trial.run([drivers.guest_python(), "-c", convert, next(trial.home.rglob("frame.tga")), trial.picture])


def window(toolkit: str, trial: Trial) -> None:
    trial.photograph([drivers.guest_python(), "-u", INPUTS / "window.py", toolkit], "Renderer:")


def use_osmesa(trial: Trial) -> bool:
    """Mesa no longer has OSMesa, so llvmpipe draws the picture to compare with through EGL."""
    if trial.driver != drivers.tessera():
        return False
    trial.variables["__EGL_VENDOR_LIBRARY_FILENAMES"] = ""
    return True


def mujoco(interface: str, trial: Trial) -> None:
    trial.variables["MUJOCO_GL"] = "osmesa" if interface == "osmesa" and use_osmesa(trial) else "egl"
    script = drivers.ROOT / "bench/mujoco_scene.py"
    trial.run([drivers.guest_python(), script, "--png", trial.picture], "renderer")


def vtk_osmesa(trial: Trial) -> None:
    trial.variables["VTK_DEFAULT_OPENGL_WINDOW"] = f"vtk{'OSOpenGL' if use_osmesa(trial) else 'EGL'}RenderWindow"
    trial.run([drivers.guest_python(), drivers.ROOT / "examples/vtk_isosurface.py", trial.picture], "Renderer:")


PROGRAMS = [
    Program("glxinfo", x11, glxinfo),
    Program("glxgears", x11, glxgears),
    Program("glmark2-validate", x11, partial(glmark2_validation, "glmark2")),
    *(Program(f"glmark2-{scene}", x11, partial(glmark2_scene, "glmark2", scene)) for scene in UNVALIDATED_SCENES),
    EsProgram("glmark2-es2-validate", x11, partial(glmark2_validation, "glmark2-es2")),
    *(
        EsProgram(f"glmark2-es2-{scene}", x11, partial(glmark2_scene, "glmark2-es2", scene))
        for scene in UNVALIDATED_SCENES
    ),
    Program("apitrace-glx", x11, partial(apitrace, "glmark2", "glx")),
    EsProgram("apitrace-egl", x11, partial(apitrace, "glmark2-es2", "x11_egl")),
    EsProgram("apitrace-egl-on-glx", x11, partial(apitrace, "glmark2-es2", "glx")),
    EsProgram("es2gears-x11", x11, es2gears),
    EsProgram("es2gears-wayland", wayland, es2gears),
    EsProgram("gtk4-es-x11", x11, gtk),
    EsProgram("gtk4-es-wayland", wayland, gtk),
    Program("openscad", x11, partial(openscad, [])),
    Program("openscad-edges", x11, partial(openscad, ["--view=edges,axes"])),
    Program("qt-quick-x11", x11, qt_quick),
    Program("qt-quick-wayland", wayland, qt_quick),
    Program("openarena-opengl1", x11, partial(openarena, "opengl1")),
    Program("openarena-opengl2", x11, partial(openarena, "opengl2")),
    Program("glfw-x11", x11, partial(window, "glfw")),
    Program("glfw-wayland", wayland, partial(window, "glfw")),
    Program("sdl2-x11", x11, partial(window, "sdl2")),
    Program("sdl2-wayland", wayland, partial(window, "sdl2")),
    Program("mujoco-egl", nullcontext, partial(mujoco, "egl")),
    Program("mujoco-osmesa", nullcontext, partial(mujoco, "osmesa")),
    Program("vtk-osmesa", nullcontext, vtk_osmesa),
]
