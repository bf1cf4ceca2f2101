"""Each benchmark scene has the same bytes with any executor, thread count and instruction set."""

import hashlib
import unittest

from support import BENCH, TESSERA, ProgramTest

# An instruction set that the CPU lacks falls back to the best that it has.
REFERENCE = ("interpreter", "baseline", 1)
VARIANTS = [
    ("interpreter", "avx2", 7),
    ("interpreter", "avx512", 2),
    ("jit", "baseline", 2),
    ("jit", "avx2", 1),
    ("jit", "avx512", 7),
    ("tiered", "avx512", 2),
]


class SamePixelsTest(ProgramTest):
    def render(self, scene, executor, isa, threads):
        picture = self.folder / "frame.png"
        # Several tiles, with partial ones at the edges.
        options = ["--size", "203x141", "--detail", "0.03", "--warm-up", "0", "--frames", "1", "--png", picture]
        settings = {"TESSERA_EXECUTOR": executor, "TESSERA_ISA": isa, "TESSERA_THREADS": str(threads)}
        self.assertIn("renderer Tessera", self.output_of(TESSERA, "run", BENCH, "run", scene, *options, **settings))
        self.assertGreater(picture.stat().st_size, 2000, "the picture is blank")
        return hashlib.sha256(picture.read_bytes()).hexdigest()

    def test_every_scene(self):
        scenes = [line.split()[0] for line in self.output_of(BENCH, "list").splitlines()]
        self.assertGreaterEqual(len(scenes), 6)
        for scene in scenes:
            with self.subTest(scene=scene):
                expected = self.render(scene, *REFERENCE)
                self.assertEqual([variant for variant in VARIANTS if self.render(scene, *variant) != expected], [])


if __name__ == "__main__":
    unittest.main()
