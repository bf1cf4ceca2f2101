"""Tells the skips of tests that need something beyond the set from the others, which are failures."""

import re

from tools.piglit.scope import has_extension

EXTENSION_NAME = re.compile(
    r"\b(?:GL_)?((?:GLX_|EGL_)?(?:3DFX|ARB|EXT|KHR|OES|NV|AMD|APPLE|ATI|IMG|INTEL|MESA|OML|SGI[SX]?)_\w+)"
)
# Piglit repeats multisample tests for every count that any GPU has. Tessera has 2, 4 and 8; OpenGL 4.6 asks for 4.
OTHER_SAMPLE_COUNT = re.compile(r"(sample|msaa).*\b(6|16|32)\b")
# It also has tests for up to 32 attributes. Tessera has the 16 that OpenGL 4.6 asks for.
HIGHER_LIMIT = re.compile(r"requires (vertex attribs >= (1[7-9]|[23]\d)|GL_MAX_SAMPLES >= 16)\b")


def skipped_for_other_feature(test_name: str, output: str) -> bool:
    if OTHER_SAMPLE_COUNT.search(test_name) or HIGHER_LIMIT.search(output):
        return True
    for line in output.splitlines():
        if not re.search(r"requires?|not supported|unsupported", line, re.IGNORECASE):
            continue
        extensions = EXTENSION_NAME.findall(line)
        if extensions and not any(map(has_extension, extensions)):
            return True
    return False
