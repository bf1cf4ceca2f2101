"""The driver in a Python process: worker processes, libraries that are closed again, and a conda environment."""

import os
import shutil
import sys
import unittest
from pathlib import Path

from support import ROOT, TESSERA, ProgramTest

sys.path.insert(0, str(ROOT))
from tools.drivers import conda_environment  # noqa: E402

PRELUDE = f"""
import ctypes, _ctypes, multiprocessing, sys
sys.dont_write_bytecode = True
sys.path.insert(0, {str(Path(__file__).parent)!r})
from cleared_pixel import cleared_pixel
"""


class HostTest(ProgramTest):
    def python(self, script, program=sys.executable, **variables):
        return self.output_of(TESSERA, "run", program, "-c", PRELUDE + script, **{"TESSERA_THREADS": "3", **variables})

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

    def test_there_is_a_thread_for_each_core_that_the_process_may_use(self):
        script = """
import os
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
print(cleared_pixel(9), len(os.listdir("/proc/self/task")))
"""
        self.assertEqual(self.python(script, TESSERA_THREADS="", TESSERA_EXECUTOR="interpreter"), "9 1\n")

    @unittest.skipUnless(shutil.which("micromamba"), "needs micromamba")
    def test_it_renders_with_the_libglvnd_and_the_cxx_runtime_of_a_conda_environment(self):
        prefix = conda_environment("host", ["python=3.12", "libegl", "libstdcxx"])
        script = """
ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
print(cleared_pixel(9), *{line.split()[-1] for line in open("/proc/self/maps")})
"""
        for executor in ("interpreter", "jit"):
            variables = {"LD_LIBRARY_PATH": str(prefix / "lib"), "TESSERA_EXECUTOR": executor}
            red, *files = self.python(script, prefix / "bin/python", **variables).split()
            self.assertEqual(red, "9")
            for library in ("libEGL.so", "libGLdispatch.so", "libstdc++.so"):
                folders = [os.path.dirname(file) for file in files if library in file]
                self.assertEqual(folders, [str(prefix.resolve() / "lib")], library)


if __name__ == "__main__":
    unittest.main()
