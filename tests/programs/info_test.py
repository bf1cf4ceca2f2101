"""tessera info, on machines where something is wrong."""

import json
import os
import re
import shutil
import sys
import unittest

from support import BUILD, ROOT, TESSERA, ProgramTest

sys.path.insert(0, str(ROOT))
from tools import displays  # noqa: E402

MANIFEST = next((BUILD / "share/glvnd/egl_vendor.d").iterdir())
NO_OTHER_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": ""}


class InfoTest(ProgramTest):
    def report(self, tessera=TESSERA, status=0, **variables):
        process = self.run_program(tessera, "info", "--json", status=status, **NO_OTHER_DRIVER | variables)
        self.assertEqual(process.stderr, "")
        return json.loads(process.stdout)

    def test_a_sound_machine_has_no_problems(self):
        report = self.report()
        self.assertEqual(report["problems"], [])
        self.assertTrue(report["tessera"]["compiles"])
        self.assertIn("GL_KHR_debug", report["tessera"]["opengl_extensions"])
        self.assertEqual(report["cpu"]["affinity"], len(os.sched_getaffinity(0)))
        self.assertEqual(report["cpu"]["threads"], min(report["cpu"]["affinity"], report["cpu"]["quota"] or 256, 256))
        self.assertEqual(report["cache"]["folder"], str(self.folder / "cache/tessera"))

    def test_the_text_shows_the_settings_in_force(self):
        info = self.output_of(TESSERA, "info", TESSERA_ISA="baseline", TESSERA_THREADS="3", **NO_OTHER_DRIVER)
        versions = ("OpenGL: +4.6 ", "OpenGL ES: +3.2 ", "EGL: +1.5 ")
        for line in ("Vendor: +Tessera", *versions, "set: +baseline\n", "Threads: +3\n", "CPU quota: ", "Cache: "):
            self.assertRegex(info, line)
        for line in ("  GL_KHR_debug\n", "  EGL_KHR_surfaceless_context\n", "none: no driver accepts the display\n"):
            self.assertIn(line, info)

    def test_it_says_which_egl_driver_wins_and_why_others_do_not(self):
        (self.folder / "damaged.json").write_text("{")
        (self.folder / "gone.json").write_text('{"file_format_version": "1.0.0", "ICD": {"library_path": "libno.so"}}')
        current = self.report(__EGL_VENDOR_LIBRARY_FILENAMES=f"damaged.json:gone.json:{MANIFEST}")["current"]
        self.assertRegex(current["egl"]["driver"], "^Tessera ")
        self.assertRegex(current["egl_device"]["driver"], "^Tessera ")
        self.assertIn("__EGL_VENDOR_LIBRARY_FILENAMES", current["egl"]["why"])
        damaged, gone, ours = current["egl"]["manifests"]
        self.assertIn("not a JSON file", damaged["error"])
        self.assertIn("libno.so: cannot open", gone["error"])
        self.assertEqual(ours["library"], str((BUILD / "lib/libEGL_tessera.so.0").resolve()))

    def test_under_run_every_interface_gives_tessera(self):
        with displays.x11() as display:
            report = json.loads(self.output_of(TESSERA, "run", TESSERA, "info", "--json", **display.variables))
        self.assertEqual([each["driver"].split()[0] for each in report["current"].values()], ["Tessera"] * 4)

    def test_the_command_needs_only_the_c_library(self):
        for needed in re.findall(r"\(NEEDED\).*\[(.*)\]", self.output_of("readelf", "--dynamic", TESSERA)):
            self.assertRegex(needed, r"^(libc\.|libm\.|ld-linux)")

    def test_it_names_missing_libraries_and_their_packages(self):
        for name in ("libEGL.so.1", "libxcb.so.1"):
            (self.folder / name).touch()  # The loader stops at these.
        process = self.run_program(TESSERA, "info", status=1, LD_LIBRARY_PATH=str(self.folder), **NO_OTHER_DRIVER)
        self.assertRegex(process.stdout, r"Missing libraries:\n(  .*\n)*  libxcb.so.1 \(package libxcb1\), for X11")
        self.assertRegex(process.stdout, r"Problems:\n(  .*\n)*  libEGL.so.1 .*install the package libegl1")
        self.assertRegex(process.stdout, "Compiler: +works")

    def test_it_finds_a_damaged_installation(self):
        tree = self.folder / 'a "tree"\x01\udcff'
        for part in ("lib", "share"):
            shutil.copytree(BUILD / part, tree / part, symlinks=True)
        (tree / "bin").mkdir()
        shutil.copy(TESSERA, tree / "bin")
        report = self.report(tree / "bin/tessera")
        self.assertEqual(report["root"], str(self.folder / 'a "tree"\x01\ufffd'))
        self.assertRegex("".join(report["problems"]), "cannot start .*tessera-jit.*SPIR-V shaders")
        (tree / "lib/libtessera.so").unlink()
        self.assertIn("libtessera.so", self.report(tree / "bin/tessera", status=1)["tessera"]["error"])

    def test_it_finds_bad_variables_and_a_cache_that_cannot_be_written(self):
        (self.folder / "file").touch()
        problems = self.report(TESSERA_ISA="z80", XDG_CACHE_HOME=str(self.folder / "file"))["problems"]
        self.assertRegex("\n".join(problems), "^ignoring TESSERA_ISA=z80.*\n.*cannot be cached .*Not a directory")


if __name__ == "__main__":
    unittest.main()
