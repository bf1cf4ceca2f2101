"""The tessera command, from the build tree and from an installed one."""

import re
import struct
import sys
import unittest

from support import BENCH, BUILD, PRINT_RENDERER, TESSERA, ProgramTest


class CommandTest(ProgramTest):
    def install_and_move(self):
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "installed")
        return (self.folder / "installed").rename(self.folder / "moved somewhere")

    def test_run_overrides_another_choice_of_driver(self):
        renderer = self.output_of(TESSERA, "run", *PRINT_RENDERER, __EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent.json")
        self.assertRegex(renderer, "^Tessera ")

    def test_run_passes_arguments_and_the_exit_status_untouched(self):
        words = ["--help", "info", "", "two words", "--", "-o"]
        self.assertEqual(self.output_of(TESSERA, "run", "printf", "%s|", *words), "|".join(words) + "|")
        self.run_program(TESSERA, "run", "--", "sh", "-c", "exit 42", status=42)

    def test_run_with_stats_reports_the_work(self):
        scene = (BENCH, "run", "draws", "--detail", "0.01", "--warm-up", "0", "--frames", "3")
        report = self.run_program(TESSERA, "run", "--stats", *scene, TESSERA_THREADS="1").stderr
        draws, primitives = map(int, re.search(r"(\d+) draws in \d+ passes; (\d+) primitives", report).groups())
        self.assertEqual((draws % 100, primitives), (0, 12 * draws))  # Each frame is a hundred cubes.
        for line in (r"ms +\d+%  fragment shaders", r"ms +program \d+ \(", r"predicted speed-up: [\d.]+x on 16 cores"):
            self.assertRegex(report, line)
        self.assertEqual(self.run_program(TESSERA, "run", *scene).stderr, "")

    def test_run_explains_a_missing_program(self):
        self.assertIn("needs a program", self.run_program(TESSERA, "run", status=1).stderr)
        self.assertIn("cannot run ./absent", self.run_program(TESSERA, "run", "./absent", status=127).stderr)

    def test_demo_writes_a_picture(self):
        self.assertRegex(self.output_of(TESSERA, "demo", "--size", "160x90", "--frames", "2"), r"Tessera[^$]* \d+ ms")
        picture = (self.folder / "tessera-demo.png").read_bytes()
        self.assertEqual(struct.unpack(">II", picture[16:24]), (160, 90))
        self.assertGreater(len(picture), 10000, "the picture is blank")

    def test_demo_refuses_bad_sizes(self):
        for size in ("0x10", "10", "10x10x10", "99999x1"):
            self.assertIn("WIDTHxHEIGHT", self.run_program(TESSERA, "demo", "--size", size, status=1).stderr)

    def test_an_installed_tree_works_after_a_move(self):
        tree = self.install_and_move()
        maps = "import ctypes; ctypes.CDLL('libEGL.so.1').eglGetDisplay(0); print(open('/proc/self/maps').read())"
        loaded = self.output_of(tree / "bin/tessera", "run", sys.executable, "-c", maps)
        self.assertIn(str(tree / "lib/libtessera.so"), loaded)
        self.assertTrue((tree / "libexec/tessera/tessera-jit").exists())
        self.output_of(tree / "bin/tessera", "demo", "--size", "32x18", "--frames", "1", TESSERA_EXECUTOR="jit")

    def test_run_says_why_the_driver_does_not_load(self):
        tree = self.install_and_move()
        (tree / "lib/libtessera.so").unlink()
        process = self.run_program(tree / "bin/tessera", "run", "echo", "started", status=1)
        self.assertRegex(process.stderr, "cannot load the driver: libtessera.so")
        self.assertEqual(process.stdout, "")


if __name__ == "__main__":
    unittest.main()
