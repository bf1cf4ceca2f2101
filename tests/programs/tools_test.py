"""The rules inside the project's own checks, which would otherwise pass in silence if they broke."""

import os
import sys
import unittest

from support import ROOT, ProgramTest

sys.path.insert(0, str(ROOT))
from tools.check_layers import find_faults  # noqa: E402
from tools.cts.execute import Glcts  # noqa: E402
from tools.cts.packages import PACKAGES  # noqa: E402
from tools.pictures import Difference  # noqa: E402
from tools.piglit.execute import read_status  # noqa: E402
from tools.piglit.parts import Part, part_of_shader  # noqa: E402
from tools.suite.known import KnownResults  # noqa: E402
from tools.suite.result import Result, Status  # noqa: E402
from tools.sweep.excuses import find_reason  # noqa: E402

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

    def test_a_piglit_pass_needs_a_clean_exit(self):
        self.assertEqual(read_status(0, verdict("pass")), Status.PASS)
        self.assertEqual(read_status(-11, verdict("pass")), Status.CRASH)
        self.assertEqual(read_status(0, ""), Status.FAIL)

    def accepted(self, name):
        known = KnownResults.read(self.folder)
        return [status for status in Status if not known.is_surprise(Result(name, "core", status))]

    def test_each_list_excuses_only_its_own_result(self):
        (self.folder / "known_failures.txt").write_text("# A reason.\nfails\nclear[0] 6\n")
        self.assertEqual(self.accepted("other"), [Status.PASS, Status.SKIP])
        (self.folder / "known_skips.txt").write_text("# A reason.\nskips\n\n# Another.\nclear[0] *6\n")
        self.assertEqual(self.accepted("other"), [Status.PASS])
        self.assertEqual(self.accepted("fails"), [Status.FAIL])
        self.assertEqual(self.accepted("skips"), [Status.SKIP])
        self.assertEqual(self.accepted("clear[0] 16"), [Status.SKIP])
        self.assertEqual(self.accepted("clear[0] 6"), [Status.FAIL])
        self.assertEqual(self.accepted("clear[0] 64"), [Status.PASS])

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
            "NotSupported": Status.SKIP,
            "InternalError": Status.FAIL,
        }
        results = Glcts(program, dict(os.environ), timeout=2).run(PACKAGES[0], list(expected))
        self.assertEqual({result.name: result.status for result in results}, expected)

    def test_an_excuse_of_the_sweep_covers_only_its_cases_its_peer_and_its_distance(self):
        self.assertIn("encoder", find_reason("encode_compressed/x/large", Difference(10, 0.05), "Mesa 26.2"))
        self.assertIsNone(find_reason("encode_compressed/x/large", Difference(100, 0.05), "Mesa 26.2"))
        self.assertIsNone(find_reason("encode_compressed/x/large", Difference(10, 0.9), "Mesa 26.2"))
        self.assertIsNone(find_reason("upload/x/large", Difference(10, 0.05), "Mesa 26.2"))
        self.assertIn("sorts", find_reason("shader/sorting/large", Difference(10, 0.05), "Mesa 22.3"))
        self.assertIsNone(find_reason("shader/sorting/large", Difference(10, 0.05), "Mesa 26.2"))

    def test_shader_tests_are_sorted_by_what_they_need(self):
        self.assertEqual(part_of_shader("core", 0, 1.5), Part.CORE)
        self.assertEqual(part_of_shader("core", 0, 1.3), Part.COMPATIBILITY)
        self.assertEqual(part_of_shader("gles3", 0, 3.0), Part.ES)


if __name__ == "__main__":
    unittest.main()
