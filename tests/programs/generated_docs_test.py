"""The generated pages say what their sources say."""

import difflib
import sys
import unittest
import xml.etree.ElementTree as ElementTree

from support import BUILD, ROOT, ProgramTest

sys.path.insert(0, str(ROOT))
from tools import speed_chart  # noqa: E402
from tools.drivers import Driver  # noqa: E402
from tools.support_page.page import PAGE, updated_page  # noqa: E402


class GeneratedDocsTest(ProgramTest):
    def test_the_support_page_is_what_the_driver_reports(self):
        manifest = next((BUILD / "share/glvnd/egl_vendor.d").iterdir())
        page = updated_page(Driver("Tessera", manifest, "tessera", library_path=str(BUILD / "lib")).environment())
        changes = "\n".join(difflib.unified_diff(PAGE.read_text().splitlines(), page.splitlines(), n=0, lineterm=""))
        self.assertFalse(bool(changes), f"run scripts/support-page, which changes:\n{changes}")
        for fact in ("| Core | 4.6 | 4.60 |", "`GL_KHR_debug`", "`GLX_ARB_create_context`", "`GL_MAX_TEXTURE_SIZE`"):
            self.assertIn(fact, page)

    def test_the_chart_is_drawn_from_the_table(self):
        chart = speed_chart.draw(speed_chart.read_ratios(speed_chart.TABLE.read_text()))
        self.assertTrue(chart == speed_chart.CHART.read_text(), "run scripts/speed-chart")

    def test_bars_are_in_proportion_and_names_stay_text(self):
        page = "| Scene | Ratio | Other |\n|---|--:|--:|\n| `a<b` | 2.0x | 9x |\n| `c` | 8x | 1x |\n| | **4x** | |\n"
        chart = ElementTree.fromstring(speed_chart.draw(speed_chart.read_ratios(page)))
        long, short = (int(each.attrib["width"]) for each in chart if each.get("class") == "bar")
        self.assertEqual(long, 4 * short)
        self.assertIn("a<b", [each.text for each in chart])


if __name__ == "__main__":
    unittest.main()
