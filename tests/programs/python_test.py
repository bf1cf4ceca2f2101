"""The driver in a Python process: worker processes, and libraries that are closed again."""

import sys
import unittest
from pathlib import Path

from support import TESSERA, ProgramTest

PRELUDE = f"""
import ctypes, _ctypes, multiprocessing, sys
sys.dont_write_bytecode = True
sys.path.insert(0, {str(Path(__file__).parent)!r})
from cleared_pixel import cleared_pixel
"""


class HostTest(ProgramTest):
    def python(self, script):
        return self.output_of(TESSERA, "run", sys.executable, "-c", PRELUDE + script, TESSERA_THREADS="3")

    def test_multiprocessing_works_after_the_parent_has_rendered(self):
        script = """
first = cleared_pixel(9)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(first, pool.map(cleared_pixel, range(4)), cleared_pixel(7))
"""
        self.assertEqual(self.python(script), "9 [0, 1, 2, 3] 7\n")

    def test_egl_can_be_closed_and_opened_again(self):
        script = """
for red in range(3):
    egl = ctypes.CDLL("libEGL.so.1")
    print(cleared_pixel(red, egl))
    _ctypes.dlclose(egl._handle)
    assert "libEGL.so" not in open("/proc/self/maps").read()
"""
        self.assertEqual(self.python(script).split(), ["0", "1", "2"])


if __name__ == "__main__":
    unittest.main()
