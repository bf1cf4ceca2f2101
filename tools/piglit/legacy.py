"""Rewrites shader tests of GLSL 1.10 to 1.30, which piglit runs in a compatibility context, for a core one."""

import re

# Built-in variables and test commands that only the compatibility profile has, and that have no simple substitute.
NEEDS_COMPATIBILITY = re.compile(
    r"\bgl_(\w*Color(?<!FragColor)|\w*TexCoord\w*|Normal\w*|\w*Matrix\w*|Fog\w*|Light\w*|\w*Material|\w*Light\w*"
    r"|Clip(Vertex|Plane)|Point\b|(Eye|Object)Plane\w*|Max(Lights|TextureUnits|TextureCoords|ClipPlanes))"
    r"|\bcompatibility\b|COMPAT|GL_ARB_compatibility|\[(vertex|fragment) program\]"
    r"|^\s*(ortho|color|clip plane|shade model|light model|fog|draw rect tex|draw arrays GL_(QUAD|POLYGON))\b"
    r"|depth_mode|GL_VERTEX_PROGRAM_TWO_SIDE",
    re.MULTILINE,
)
VERTEX_SECTION = re.compile(r"^(\[vertex shader\]\n(?:(?:\s*(?:#\s*(?:version|extension)|//).*)?\n)*)", re.MULTILINE)


def port_shader_test(text: str) -> str | None:
    """The test with a generic attribute in place of gl_Vertex, or None if it needs more than that."""
    # With no `ortho` command, the matrices are the identity.
    text = re.sub(r"(gl_ModelViewProjectionMatrix\s*\*\s*gl_Vertex|ftransform\s*\(\s*\))", "gl_Vertex", text)
    if NEEDS_COMPATIBILITY.search(text):
        return None
    if "[vertex shader" not in text:
        return text.replace("[fragment shader]", "[vertex shader passthrough]\n\n[fragment shader]", 1)
    if "gl_Vertex" in text:
        text, renamed = re.subn(r"\bgl_Vertex\b", "piglit_vertex", text)
        if renamed:
            text = VERTEX_SECTION.sub(r"\1attribute vec4 piglit_vertex;\n", text)
    return text
