"""tessera run --capture: which frames are saved, and what they hold."""

import ctypes
import sys
import unittest

from support import ROOT, TESSERA, ProgramTest

sys.path.insert(0, str(ROOT))
from tools import displays  # noqa: E402

OPAQUE = [(255, 0, 0), (0, 0, 255), (0, 0, 255), (0, 0, 255)]
WITH_ALPHA = [(255, 0, 0, 255), *[(0, 0, 255, 128)] * 3]
FOLDER = 'new/"fra\'mes\x01'


class PngImage(ctypes.Structure):
    _fields_ = [
        ("opaque", ctypes.c_void_p),
        *((name, ctypes.c_uint32) for name in ("version", "width", "height", "format", "flags", "entries", "status")),
        ("message", ctypes.c_char * 64),
    ]


def corners(path):
    """In reading order, as libpng decodes them."""
    libpng, image = ctypes.CDLL("libpng16.so.16"), PngImage(version=1)
    assert libpng.png_image_begin_read_from_file(ctypes.byref(image), bytes(path)), image.message
    channels = 3 + (image.format & 1)
    pixels = ctypes.create_string_buffer(channels * image.width * image.height)
    assert libpng.png_image_finish_read(ctypes.byref(image), None, pixels, 0, None), image.message
    starts = (channels * (y * image.width + x) for y in (0, image.height - 1) for x in (0, image.width - 1))
    return [tuple(pixels[start:start + channels]) for start in starts]


class CaptureTest(ProgramTest):
    def frames(self):
        return [corners(path) for path in sorted((self.folder / FOLDER).iterdir())]

    def capture(self, script, **variables):
        self.assertEqual(self.run_client(["--capture", FOLDER], script, **variables), "")
        return self.frames()

    def test_swapped_and_read_frames_are_the_right_way_up(self):
        frames = self.capture('swap = start(); os.chdir("/"); draw(); swap(); read(); read(components="GL_RGB")')
        self.assertEqual(frames, [OPAQUE, WITH_ALPHA, OPAQUE])

    def test_reads_of_textures_and_into_buffers_count_but_probes_do_not(self):
        script = """
            start(); draw(); read(1)
            gl("CopyTexImage2D", "GL_TEXTURE_2D", 0, "GL_RGBA32F", 0, 0, SIZE, SIZE, 0)
            gl("BindBuffer", "GL_PIXEL_PACK_BUFFER", generate("Buffers"))
            gl("BufferData", "GL_PIXEL_PACK_BUFFER", 1 << 20, None, "GL_STREAM_READ")
            gl("GetTexImage", "GL_TEXTURE_2D", 0, "GL_BGRA", "GL_FLOAT", None)
            gl("ReadPixels", 0, 0, SIZE, SIZE, "GL_BGR", "GL_UNSIGNED_BYTE", None)
        """
        self.assertEqual(self.capture(script), [WITH_ALPHA, OPAQUE])

    def test_osmesa_saves_each_new_frame_once(self):
        script = """
            import gl_client
            osmesa, pixels = ctypes.CDLL("libOSMesa.so.8"), ctypes.create_string_buffer(4 * 8 * 8)
            gl_client.gl = lambda name, *arguments: getattr(osmesa, "gl" + name)(*map(argument, arguments))
            osmesa.OSMesaCreateContext.restype = c_void_p
            context = c_void_p(osmesa.OSMesaCreateContext(argument("GL_RGBA"), None))
            assert osmesa.OSMesaMakeCurrent(context, pixels, argument("GL_UNSIGNED_BYTE"), 8, 8)
            for _ in range(2): draw(); osmesa.glFlush(); osmesa.glFinish()
        """
        self.assertEqual(self.capture(script), [WITH_ALPHA] * 2)

    def test_glx_windows_are_saved(self):
        script = """
            x11, glx = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libGLX.so.0")
            x11.XOpenDisplay.restype = glx.glXChooseVisual.restype = glx.glXCreateContext.restype = c_void_p
            display = c_void_p(x11.XOpenDisplay(None))
            window = x11.XCreateSimpleWindow(display, x11.XDefaultRootWindow(display), 0, 0, 30, 20, 0, 0, 0)
            rgba, double_buffer = 4, 5
            visual = c_void_p(glx.glXChooseVisual(display, 0, (c_int * 3)(rgba, double_buffer, 0)))
            assert glx.glXMakeCurrent(display, window, c_void_p(glx.glXCreateContext(display, visual, None, 1)))
            draw(); glx.glXSwapBuffers(display, window)
            gl("DrawBuffer", "GL_FRONT"); draw(); gl("Flush")
        """
        with displays.x11() as display:
            self.assertEqual(self.capture(script, **display.variables), [OPAQUE] * 2)

    def test_no_file_is_overwritten_by_any_process(self):
        script = f"""
            Path({FOLDER!r}, f"frame-{{os.getpid()}}-000001.png").write_text("precious")
            start(); draw(); read()
            child = os.fork()
            start(); read(); read()
            os.wait() if child else os._exit(0)
        """
        self.run_client(["--capture", FOLDER], script)
        contents = [path.read_bytes() for path in (self.folder / FOLDER).iterdir()]
        self.assertEqual((len(contents), contents.count(b"precious")), (6, 1))

    def test_the_variable_makes_its_folder(self):
        self.assertEqual(self.run_client([], "start(); draw(); read()", TESSERA_CAPTURE=FOLDER), "")
        self.assertEqual(self.frames(), [WITH_ALPHA])

    def test_a_bad_folder_is_refused_or_reported_once(self):
        (self.folder / "file").touch()
        refusal = self.run_program(TESSERA, "run", "--capture", "file", "true", status=1).stderr
        self.assertIn('cannot save frames in "file"', refusal)
        warnings = self.run_client([], "start(); read(); read()", TESSERA_CAPTURE="file")
        self.assertRegex(warnings, '^tessera: cannot save frames in ".*/file": Not a directory\n$')


if __name__ == "__main__":
    unittest.main()
