"""Shared by the tests of whole programs. ctest says which build to test."""

import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from contextlib import contextmanager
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

    def environment(self, variables):
        """The tests touch neither the user's display nor the user's cache."""
        others = ("TESSERA_", "DISPLAY", "WAYLAND_DISPLAY")
        environment = {name: value for name, value in os.environ.items() if not name.startswith(others)}
        return environment | {"XDG_CACHE_HOME": str(self.folder / "cache")} | variables

    def run_program(self, *command, status=0, **variables):
        """With a `status` of None, any will do."""
        environment = self.environment(variables)
        process = subprocess.run(command, env=environment, cwd=self.folder, capture_output=True, text=True)
        self.assertIn(status, (process.returncode, None), process.stdout + process.stderr)
        return process

    @contextmanager
    def start_program(self, *command):
        options = {"env": self.environment({}), "cwd": self.folder, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
            try:
                yield process
            finally:
                process.kill()

    def output_of(self, *command, **variables):
        """The program has to work, with no warning."""
        process = self.run_program(*command, **variables)
        self.assertEqual(process.stderr, "")
        return process.stdout

    def run_client(self, options, script, status=0, **variables):
        """Runs Python that has all of gl_client.py, under `tessera run`. Returns its standard error."""
        command = [sys.executable, "-B", "-c", "import os\nfrom gl_client import *\n" + textwrap.dedent(script)]
        variables |= {"PYTHONPATH": str(ROOT / "tests/programs"), "EGL_PLATFORM": "surfaceless"}
        return self.run_program(TESSERA, "run", *options, *command, status=status, **variables).stderr
