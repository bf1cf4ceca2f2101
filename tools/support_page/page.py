"""The generated part of docs/support.md."""

import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable
from typing import Any

from tools import displays
from tools.drivers import ROOT

PAGE = ROOT / "docs/support.md"
MARK = "<!-- scripts/support-page writes all that follows, from what the driver reports. -->\n"

Facts = dict[str, dict[str, Any]]  # By the title of an API.


def table(headings: list[str], rows: Iterable[list[str]], alignment: str = "---") -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---|" + f"{alignment}|" * (len(headings) - 1), *lines[1:]])


def version_in(text: str) -> str:
    """Without Tessera's own, which comes later."""
    return "".join(re.findall(r"\d\.\d+", text)[:1])


def versions(apis: Facts) -> str:
    rows = (
        [title, version_in(api["version"]), version_in(api.get("language", "")), str(len(set(api["extensions"])))]
        for title, api in apis.items()
    )
    return table(["API", "Version", "Shading language", "Extensions"], rows, "--:")


def extensions(apis: Facts) -> list[str]:
    """A paragraph for each set of APIs that has extensions to itself."""
    groups: dict[str, list[str]] = {}
    for name in sorted({name for api in apis.values() for name in api["extensions"]}):
        owners = ", ".join(title for title, api in apis.items() if name in api["extensions"])
        groups.setdefault(owners, []).append(f"`{name}`")
    order = sorted(groups, key=lambda owners: ([title not in owners for title in apis]))
    return [f"### {owners}\n\n{textwrap.fill(', '.join(groups[owners]), 120)}" for owners in order]


def limits(contexts: Facts) -> str:
    def cell(values: list[float]) -> str:
        return "; ".join(f"{int(value):,}" if value == int(value) else f"{value:g}" for value in values)

    names = sorted({name for context in contexts.values() for name in context["limits"]})
    rows = ([f"`{name}`", *(cell(context["limits"].get(name, [])) for context in contexts.values())] for name in names)
    return table(["Limit", *contexts], rows, "--:")


def updated_page(environment: dict[str, str]) -> str:
    """`environment` selects the driver."""
    with displays.x11() as display:
        command = [sys.executable, str(ROOT / "tools/support_page/survey.py")]
        survey = json.loads(subprocess.check_output(command, env=display.environment(environment)))
    contexts, window_systems = survey["contexts"], survey["window_systems"]
    sections = [
        "## Versions",
        versions(contexts | window_systems),
        "## Extensions",
        "Each is listed once, under the APIs that have it. EGL's are those of a display with windows.",
        *extensions(contexts),
        *extensions(window_systems),
        "## Limits that glGet reports",
        limits(contexts),
    ]
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n" + "\n\n".join(sections) + "\n"
