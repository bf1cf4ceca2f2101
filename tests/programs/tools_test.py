"""The rules inside the project's own checks, which would otherwise pass in silence if they broke."""

import os
import sys
import unittest

from support import ROOT, ProgramTest

sys.path.insert(0, str(ROOT))
from tools.check_layers import find_faults  # noqa: E402
from tools.cts.execute import Glcts  # noqa: E402
from tools.cts.packages import PACKAGES  # noqa: E402
from tools.piglit import scope  # noqa: E402
from tools.piglit.execute import read_status  # noqa: E402
from tools.suite.report import is_surprise  # noqa: E402
from tools.suite.result import Result, Status  # noqa: E402

# Stands in for glcts. Each case's name says how it ends.
FAKE_GLCTS = """#!/bin/sh
while read -r case; do
  [ "$case" = Unknown ] && continue
  printf "\\nTest case '%s'..\\n" "$case"
  [ "$case" = Crash ] && kill -SEGV $$
  [ "$case" = Hang ] && exec sleep 60
  echo "  $case (because)"
done <cases
"""


def verdict(word):
    return f'PIGLIT: {{"result": "{word}" }}\n'


class ToolsTest(ProgramTest):
    def test_the_layer_check_finds_upward_includes_and_llvm(self):
        files = {
            "cmake/layers.cmake": (ROOT / "cmake/layers.cmake").read_text(),
            "src/render/a.cpp": '#include "base/ref.h"\n#include "gl/context.h"\n#include <llvm/IR/Module.h>\n',
            "src/jit/b.h": '#include <llvm/IR/Module.h>\n#include "ir/op.h"\n',
        }
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True)
            (self.folder / name).write_text(text)
        expected = ["src/render/a.cpp:2: render/ may not use gl/", "src/render/a.cpp:3: only jit/ may use LLVM"]
        self.assertEqual(list(find_faults(self.folder)), expected)

    def test_a_piglit_skip_is_a_failure_unless_it_names_something_beyond_the_set(self):
        for reason, status in {
            "": Status.SKIP,
            "Failed to create any GL context": Status.SKIP,
            "Test requires GL_ARB_sync": Status.SKIP,
            "Test requires GL version 3.2": Status.SKIP,
            "Test requires vertex attribs >= 16": Status.SKIP,
            "Test requires vertex attribs >= 17": Status.EXCLUDED,
            "Test requires GL_ARB_bindless_texture": Status.EXCLUDED,
        }.items():
            self.assertEqual(read_status("test", 0, f"{reason}\n{verdict('skip')}"), status, reason)
        self.assertEqual(read_status("spec@ext_framebuffer_multisample@clear 8", 0, verdict("skip")), Status.SKIP)
        self.assertEqual(read_status("spec@ext_framebuffer_multisample@clear 16", 0, verdict("skip")), Status.EXCLUDED)

    def test_a_piglit_pass_needs_a_clean_exit(self):
        self.assertEqual(read_status("test", 0, verdict("pass")), Status.PASS)
        self.assertEqual(read_status("test", -11, verdict("pass")), Status.CRASH)
        self.assertEqual(read_status("test", 0, ""), Status.FAIL)

    def test_the_known_failures_excuse_no_crash_and_no_pass(self):
        surprises = [status for status in Status if is_surprise(Result("listed", "core", status), {"listed"})]
        self.assertEqual(surprises, [Status.PASS, Status.CRASH, Status.TIMEOUT, Status.EXCLUDED])

    def test_the_cts_runner_goes_on_after_crashes_and_hangs(self):
        program = self.folder / "glcts"
        program.write_text(FAKE_GLCTS)
        program.chmod(0o755)
        expected = {
            "Pass": Status.PASS,
            "Crash": Status.CRASH,
            "Fail": Status.FAIL,
            "Unknown": Status.FAIL,
            "Hang": Status.TIMEOUT,
            "QualityWarning": Status.PASS,
            "NotSupported": Status.EXCLUDED,
            "InternalError": Status.FAIL,
        }
        results = Glcts(program, dict(os.environ), timeout=2).run(PACKAGES[0], list(expected))
        self.assertEqual({result.name: result.status for result in results}, expected)

    def test_shader_tests_are_sorted_by_what_they_need(self):
        self.assertEqual(scope.scope_of_shader("core", 0, 150, ["GL_ARB_sync"]), scope.Scope.CORE)
        self.assertEqual(scope.scope_of_shader("core", 0, 130, []), scope.Scope.COMPATIBILITY)
        self.assertEqual(scope.scope_of_shader("core", 0, 150, ["GL_ARB_bindless_texture"]), scope.Scope.OTHER)
        self.assertEqual(scope.scope_of_shader("gles3", 0, 300, []), scope.Scope.ES)


if __name__ == "__main__":
    unittest.main()
