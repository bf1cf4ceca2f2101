"""When the compiler process runs, what the disk cache saves, and how the driver does without either."""

import re
import sys
import unittest

from support import BENCH, ROOT, TESSERA, ProgramTest

SHORT = (TESSERA, "run", BENCH, "run", "tiny", "--size", "16x16", "--detail", "0.1", "--warm-up", "0", "--frames", "1")
LONG = (TESSERA, "run", BENCH, "run", "raymarch", "--size", "160x90", "--warm-up", "1", "--frames", "1")


def without(what):
    return (sys.executable, ROOT / "tests/programs/restricted.py", what)


class TieringTest(ProgramTest):
    def draw(self, *restriction, **variables):
        """Returns the hash of the pixels, and the driver's warnings."""
        process = self.run_program(*restriction, *LONG, "--png", "frame.png", **variables)
        self.assertIn("renderer Tessera", process.stdout)
        return re.search(r"pixel_hash (\S+)", process.stdout)[1], process.stderr

    def cached_files(self):
        return [path for path in self.folder.glob("cache/tessera/**/*") if path.is_file()]

    def test_a_short_run_starts_no_compiler_and_writes_nothing(self):
        self.assertIn("renderer Tessera", self.output_of(*without("processes"), *SHORT))
        self.assertFalse((self.folder / "cache").exists())

    def test_everything_renders_where_machine_code_is_forbidden(self):
        expected, _ = self.draw(TESSERA_EXECUTOR="interpreter")
        for what, cause in (("processes", "cannot start"), ("executable", "cannot make memory executable")):
            with self.subTest(without=what):
                pixels, warnings = self.draw(*without(what))
                self.assertEqual(pixels, expected)
                self.assertLessEqual(warnings.count("\n"), 1)
                process = self.run_program(*without(what), *SHORT, TESSERA_EXECUTOR="jit", status=-6)
                self.assertIn(cause, process.stderr)

    def test_a_later_run_needs_no_compiler(self):
        cold = self.draw(TESSERA_EXECUTOR="jit")
        for executor in ("jit", "tiered"):
            self.assertEqual(self.draw(*without("processes"), TESSERA_EXECUTOR=executor), cold)
        self.assertEqual(self.draw(*without("executable"))[0], cold[0])

    def test_a_damaged_cache_is_mended(self):
        cold = self.draw(TESSERA_EXECUTOR="jit")
        for path in self.cached_files():
            contents = path.read_bytes()
            path.write_bytes(contents[:40] + bytes(byte ^ 0xFF for byte in contents[40:80]) + contents[80:])
        self.assertEqual(self.draw(TESSERA_EXECUTOR="jit"), cold)
        self.assertEqual(self.draw(*without("processes"), TESSERA_EXECUTOR="jit"), cold)

    def test_a_cache_that_is_off_or_has_no_place_is_silent(self):
        self.output_of(*SHORT, TESSERA_EXECUTOR="jit", TESSERA_CACHE_SIZE="0")
        self.assertEqual(self.cached_files(), [])
        (self.folder / "cache").write_text("a file")
        self.output_of(*SHORT, TESSERA_EXECUTOR="jit")

    def test_the_command_shows_and_clears_the_cache(self):
        self.output_of(*SHORT, TESSERA_EXECUTOR="jit")
        report = self.output_of(TESSERA, "cache")
        self.assertIn(str(self.folder / "cache/tessera"), report)
        self.assertRegex(report, rf"Kernels: {len(self.cached_files())}\n")
        self.assertGreater(len(self.cached_files()), 0)
        self.assertRegex(self.output_of(TESSERA, "cache", "--clear"), "Kernels: 0\n")
        self.assertEqual(self.cached_files(), [])
        process = self.run_program(TESSERA, "cache", XDG_CACHE_HOME="relative", HOME="", status=1)
        self.assertIn("XDG_CACHE_HOME", process.stderr)


if __name__ == "__main__":
    unittest.main()
