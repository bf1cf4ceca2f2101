"""Tells the skips of tests that need something beyond the set from the others, which are failures."""

import re

from tools.piglit.scope import has_extension

EXTENSION_NAME = re.compile(
    r"\b(?:GL_)?((?:GLX_|EGL_)?(?:3DFX|ARB|EXT|KHR|OES|NV|AMD|APPLE|ATI|IMG|INTEL|MESA|OML|SGI[SX]?)_\w+)"
)
# Piglit repeats multisample tests for every count that any GPU has. Tessera promises 8, and OpenGL 4.6 asks for 4.
TOO_MANY_SAMPLES = re.compile(r"(sample|msaa).*\b(16|32)\b")


def skipped_for_other_feature(test_name: str, output: str) -> bool:
    if TOO_MANY_SAMPLES.search(test_name):
        return True
    for line in output.splitlines():
        if not re.search(r"requires?|not supported|unsupported", line, re.IGNORECASE):
            continue
        extensions = EXTENSION_NAME.findall(line)
        if extensions and not any(map(has_extension, extensions)):
            return True
    return False
