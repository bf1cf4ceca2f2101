"""tessera run --debug: errors, failed shaders and slow paths."""

import sys
import unittest

from support import BENCH, ROOT, TESSERA, ProgramTest

BUFFER_IN_USE = """
gl("BindBuffer", "GL_ARRAY_BUFFER", generate("Buffers"))
gl("BufferData", "GL_ARRAY_BUFFER", 1 << 20, bytes(1 << 20), "GL_STATIC_DRAW")
gl("VertexPointer", 2, "GL_FLOAT", 0, None)
gl("EnableClientState", "GL_VERTEX_ARRAY")
def draw_from_buffer(): gl("DrawArrays", "GL_TRIANGLES", 0, 3)
"""
TEXTURE_IN_USE = """
gl("TexImage2D", "GL_TEXTURE_2D", 0, "GL_RGBA8", 1, 1, 0, "GL_RGBA", "GL_UNSIGNED_BYTE", bytes(4))
gl("Enable", "GL_TEXTURE_2D")
def update(): gl("TexSubImage2D", "GL_TEXTURE_2D", 0, 0, 0, 1, 1, "GL_RGBA", "GL_UNSIGNED_BYTE", bytes(4))
"""
FRAMEBUFFER = """
gl("BindFramebuffer", "GL_FRAMEBUFFER", generate("Framebuffers"))
"""
FEEDBACK_LOOP = f"""{FRAMEBUFFER}
texture = generate("Textures"); gl("BindTexture", "GL_TEXTURE_2D", texture); {TEXTURE_IN_USE}
gl("FramebufferTexture", "GL_FRAMEBUFFER", "GL_COLOR_ATTACHMENT0", texture, 0); {BUFFER_IN_USE}
for _ in range(9): draw_from_buffer()
"""
SAMPLE_SHADING = f"""{FRAMEBUFFER}
gl("BindRenderbuffer", "GL_RENDERBUFFER", name := generate("Renderbuffers"))
gl("RenderbufferStorageMultisample", "GL_RENDERBUFFER", 4, "GL_RGBA8", 8, 8)
gl("FramebufferRenderbuffer", "GL_FRAMEBUFFER", "GL_COLOR_ATTACHMENT0", "GL_RENDERBUFFER", name); {BUFFER_IN_USE}
gl("Enable", "GL_SAMPLE_SHADING"); gl("MinSampleShading", 0.5); draw_from_buffer()
"""


class DebugTest(ProgramTest):
    def messages(self, script, **variables):
        return self.run_client(["--debug"], "swap = start()\n" + script, **variables)

    def test_an_error_names_its_call_cause_and_group(self):
        script = 'gl("PushDebugGroup", "GL_DEBUG_SOURCE_APPLICATION", 0, -1, b"a\\x1b\\"\\xff"); gl("LineWidth", -1.0)'
        message = r'^tessera: glLineWidth: .*\(GL_INVALID_VALUE\), in "a\\x1b\\"\\xff"\n$'
        self.assertRegex(self.messages(script), message)

    def test_the_variable_does_the_same_and_nothing_is_printed_unasked(self):
        script = 'start(); gl("LineWidth", -1.0)'
        self.assertIn("glLineWidth", self.run_client([], script, TESSERA_DEBUG="1"))
        self.assertEqual(self.run_client([], script), "")

    def test_repeats_are_counted_and_hide_no_other_error(self):
        script = 'for i in range(5000): gl("LineWidth", -1.0); gl("Viewport", 0, 0, -1 - i, 1)\ngl("Enable", 1)'
        lines = self.messages(script).splitlines()
        self.assertEqual(sum("glLineWidth" in line for line in lines), 4)
        self.assertEqual(sum("[1000 such so far]" in line for line in lines), 2)
        self.assertLess(len(lines), 20)
        self.assertIn("glEnable", lines[-1])

    def test_a_failed_shader_shows_the_offending_line(self):
        for source, line in (
            (b"void main() {\n\tgl_FragColor = oops;\n}", 2),
            (b"\xef\xbb\xbf#version 120\r\nvoid main() {\r\n\tgl_FragColor = oops;\r\n}", 3),
            (b"float a;\nfloat b;\n# line 1 7\nvoid main() {\n\tgl_FragColor = oops;\n}", 5),
        ):
            with self.subTest(source):
                excerpt = f"{line:6} | \tgl_FragColor = oops;\n       | \t               ^\n"
                messages = self.messages(f"shader('FRAGMENT', {source!r})")
                self.assertRegex(messages, "^tessera: shader 1 failed to compile:\n.*error: .*'oops'")
                self.assertTrue(messages.endswith(excerpt), messages)

    def test_shader_text_stays_text_and_short(self):
        source = b"/* " + b"x" * 9000 + b" */ oops /* \x1b[2J \xff\xc3 caf\xc3\xa9 */"
        messages = self.messages(f"shader('VERTEX', {source!r})")
        self.assertIn(r"oops /* \x1b[2J \xff\xc3 café */", messages)
        self.assertLess(len(messages), 600)

    def test_a_failed_link_shows_its_line_and_the_label(self):
        script = """name = program(b"void absent();\\nvoid main() { absent(); }")
gl("ObjectLabel", "GL_PROGRAM", name, -1, b"sky"); gl("LinkProgram", name)"""
        self.assertRegex(self.messages(script), r'program 1 "sky" failed to link:\n.*\n +2 \| void main')

    def test_a_failed_assembly_program_shows_its_line(self):
        script = """text = b"!!ARBfp1.0\\nMOV result.color, oops;\\nEND"
gl("ProgramStringARB", "GL_FRAGMENT_PROGRAM_ARB", "GL_PROGRAM_FORMAT_ASCII_ARB", len(text), text)"""
        self.assertIn("2 | MOV result.color, oops;\n", self.messages(script))

    def test_slow_paths_name_their_calls(self):
        query = 'q = generate("Queries"); gl("BeginQuery", "GL_SAMPLES_PASSED", q); draw()\n'
        query += 'gl("EndQuery", "GL_SAMPLES_PASSED"); gl("GetQueryObjectiv", q, "GL_QUERY_RESULT", byref(c_int()))'
        change = 'for _ in range(9): draw_from_buffer(); gl("BufferSubData", "GL_ARRAY_BUFFER", 0, 4, bytes(4))'
        for warning, script in {
            "glMapBuffer stalls": BUFFER_IN_USE + 'draw_from_buffer(); gl("MapBuffer", "GL_ARRAY_BUFFER", 0x88B9)',
            "glGetQueryObjectiv stalls": query,
            "glReadPixels stalls": "draw(); read(1)",
            "glBufferSubData keeps changing": BUFFER_IN_USE + change,
            "glTexSubImage2D keeps touching": TEXTURE_IN_USE + "for _ in range(9): draw(); update()",
            "glDrawArrays reads what it writes,": FEEDBACK_LOOP,
            "glDrawArrays runs its fragment shader for every sample,": SAMPLE_SHADING,
            "a compressed texture": TEXTURE_IN_USE.replace("GL_RGBA8", "GL_COMPRESSED_RED_RGTC1"),
            "glReadPixels converts": 'gl("PixelTransferf", "GL_RED_SCALE", 0.5); read()',
        }.items():
            with self.subTest(warning):
                self.assertRegex(self.messages(script), f"^tessera: slow path: {warning} .*\n$")

    def test_an_ordinary_frame_loop_gets_no_warning(self):
        self.assertEqual(self.messages(TEXTURE_IN_USE + "for _ in range(20): update(); draw(); read(); swap()"), "")

    def test_slow_settings_are_named_once(self):
        messages = self.messages("start()", TESSERA_EXECUTOR="interpreter")
        self.assertRegex(messages, "^tessera: slow path: TESSERA_EXECUTOR=interpreter .*\n$")

    def test_a_shader_that_stays_in_the_interpreter_is_named(self):
        restricted = (sys.executable, ROOT / "tests/programs/restricted.py", "executable")
        scene = (BENCH, "run", "raymarch", "--size", "96x96", "--warm-up", "0", "--frames", "100000")
        with self.start_program(TESSERA, "run", "--debug", *restricted, *scene) as process:
            line = next(line for line in process.stderr if "the kernel fragment" in line)
        self.assertRegex(line, r"of program \d+ is hot, but stays in the interpreter: .*denied")


if __name__ == "__main__":
    unittest.main()
