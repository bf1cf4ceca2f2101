"""Benchmark scenes and random ones have their committed bytes with any executor, thread count and instruction set."""

import os
import unittest

from support import BENCH, BUILD, ROOT, TESSERA, ProgramTest

HASHES = ROOT / "tests/programs/image_hashes.txt"
QUICK_SEED_COUNT = 8
SEED_COUNT = 500 if os.environ.get("TESSERA_LONG_TESTS") else QUICK_SEED_COUNT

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


def settings(executor, isa, threads):
    return {"TESSERA_EXECUTOR": executor, "TESSERA_ISA": isa, "TESSERA_THREADS": str(threads)}


def read_hashes():
    return dict(line.split() for line in HASHES.read_text().splitlines() if not line.startswith("#"))


class SamePixelsTest(ProgramTest):
    def render(self, scene, variant):
        picture = self.folder / "frame.png"
        # Several tiles, with partial ones at the edges.
        options = ["--size", "203x141", "--detail", "0.03", "--warm-up", "0", "--frames", "1", "--png", picture]
        output = self.output_of(TESSERA, "run", BENCH, "run", scene, *options, **settings(*variant))
        self.assertIn("renderer Tessera", output)
        self.assertGreater(picture.stat().st_size, 2000, "the picture is blank")
        return output.partition("pixel_hash ")[2].split()[0]

    def render_random(self, variant):
        output = self.output_of(BUILD / "tests/random_scenes", "0", str(SEED_COUNT), **settings(*variant))
        return dict(f"random-{line}".split() for line in output.splitlines())

    def check_drift(self, hashes):
        committed = read_hashes()
        if os.environ.get("TESSERA_UPDATE_HASHES"):
            lines = [line for line in HASHES.read_text().splitlines() if line.startswith("#")]
            lines += [f"{name} {value}" for name, value in sorted((committed | hashes).items())]
            HASHES.write_text("\n".join(lines) + "\n")
            return
        moved = [name for name, value in hashes.items() if committed.get(name) != value]
        self.assertEqual(moved, [], f"pixels have moved: see {HASHES}")

    def test_every_scene(self):
        scenes = [line.split()[0] for line in self.output_of(BENCH, "list").splitlines()]
        self.assertLessEqual({name for name in read_hashes() if not name.startswith("random-")}, set(scenes))
        for scene in scenes:
            with self.subTest(scene=scene):
                expected = self.render(scene, REFERENCE)
                self.assertEqual([variant for variant in VARIANTS if self.render(scene, variant) != expected], [])
                self.check_drift({scene: expected})

    def test_random_shaders_and_states(self):
        expected = self.render_random(REFERENCE)
        self.assertGreater(len(set(expected.values())), SEED_COUNT * 0.9, "the pictures are blank")
        for variant in VARIANTS:
            with self.subTest(variant=variant):
                self.assertEqual(self.render_random(variant), expected)
        self.check_drift(dict(list(expected.items())[:QUICK_SEED_COUNT]))


if __name__ == "__main__":
    unittest.main()
