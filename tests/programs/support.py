"""Shared by the tests of whole programs. ctest says which build to test."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["TESSERA_BUILD"])
ROOT = Path(__file__).resolve().parents[2]
TESSERA = BUILD / "bin/tessera"
BENCH = BUILD / "bin/tessera-bench"
PRINT_RENDERER = [sys.executable, ROOT / "tests/programs/renderer_name.py"]
AWKWARD_NAME = """it's a "földer" 目录 $HOME `id` \\ *"""


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_program(self, *command, status=0, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TESSERA_")}
        environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        process = subprocess.run(command, env=environment | variables, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(process.returncode, status, process.stdout + process.stderr)
        return process

    def output_of(self, *command, **variables):
        """The program has to work, with no warning."""
        process = self.run_program(*command, **variables)
        self.assertEqual(process.stderr, "")
        return process.stdout
