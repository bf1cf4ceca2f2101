"""tessera run --trace: what the timeline holds, and that it stays whole."""

import json
import signal
import unittest

from support import TESSERA, ProgramTest

LABEL = b'"quoted" \\ \x01\n\xff caf\xc3\xa9'
AS_TEXT = LABEL.decode(errors="replace")


class TraceTest(ProgramTest):
    def events(self):
        return json.loads((self.folder / "trace.json").read_text(encoding="utf-8"))

    def trace(self, script, **options):
        self.assertEqual(self.run_client(["--trace", "trace.json"], script, **options), "")
        return self.events()

    def passes(self, events):
        return [event for event in events if event.get("cat") == "pass"]

    def test_it_has_the_work_under_the_programs_own_names(self):
        script = f"""
            start()
            name = program(b"void main() {{ gl_FragColor = vec4(1); }}")
            gl("ObjectLabel", "GL_PROGRAM", name, -1, b"white"); gl("UseProgram", name)
            gl("PushDebugGroup", "GL_DEBUG_SOURCE_APPLICATION", 0, -1, b"frame")
            gl("PushDebugGroup", "GL_DEBUG_SOURCE_APPLICATION", 0, -1, {LABEL!r})
            draw(); gl("PopDebugGroup"); gl("PopDebugGroup"); read(); gl("LineWidth", -1.0)
        """
        events = self.trace(script, TESSERA_EXECUTOR="jit", TESSERA_THREADS="1")
        named = {event["name"]: event for event in events}
        for name in ("compile fragment", "link program 1", "geometry", "transfer", "wait in glReadPixels"):
            self.assertIn(name, named)
        self.assertEqual(named[f"pass frame > {AS_TEXT}"]["args"]["draws"], 1)
        self.assertLessEqual({"fragment shaders (µs)", 'program 1 "white" (µs)'}, set(named["tiles"]["args"]))
        groups = [(event["ph"], event["name"]) for event in events if event.get("cat") == "group"]
        self.assertEqual(groups, [("b", "frame"), ("b", AS_TEXT), ("e", AS_TEXT), ("e", "frame")])
        self.assertTrue(any(name.startswith("glLineWidth: ") for name in named))
        threads = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
        compiles = [event for name, event in named.items() if name.startswith("compile fragment_")]
        self.assertEqual({threads[event["tid"]] for event in compiles}, {"tessera-compile"})

    def test_a_pass_names_its_framebuffer(self):
        script = """
            start()
            gl("BindFramebuffer", "GL_FRAMEBUFFER", name := generate("Framebuffers"))
            gl("ObjectLabel", "GL_FRAMEBUFFER", name, -1, b"shadows")
            for side in ("WIDTH", "HEIGHT"):
                gl("FramebufferParameteri", "GL_FRAMEBUFFER", "GL_FRAMEBUFFER_DEFAULT_" + side, 8)
            draw(); gl("BindFramebuffer", "GL_FRAMEBUFFER", 0); draw(); gl("Finish")
        """
        notes = [(each["args"]["framebuffer"], each["args"]["width"]) for each in self.passes(self.trace(script))]
        self.assertEqual(notes, [('framebuffer 1 "shadows"', 8), ("framebuffer 0", 64)])

    def test_the_spans_of_each_thread_nest(self):
        events = self.trace("start(512)\nfor _ in range(10): draw(); read(512)", TESSERA_THREADS="3")
        self.assertEqual(len(self.passes(events)), 10)
        spans = [(event["tid"], event["ts"], event["ts"] + event["dur"]) for event in events if event["ph"] == "X"]
        overlaps = [(a, b) for a in spans for b in spans if a[0] == b[0] and a[1] < b[1] < a[2] < b[2]]
        self.assertEqual(overlaps, [])

    def test_forks_and_child_processes_each_add_their_own(self):
        script = """
            import subprocess, sys
            frames = "for _ in range(50): draw(); read()"
            start(); exec(frames); os.chdir("/")
            child = subprocess.Popen([sys.executable, "-B", "-c", "from gl_client import *; start()\\n" + frames])
            if os.fork() == 0:
                start(); exec(frames); os._exit(0)
            exec(frames); os.wait(); child.wait()
        """
        processes = [event["pid"] for event in self.passes(self.trace(script))]
        self.assertEqual(sorted(map(processes.count, set(processes))), [50, 50, 100])

    def test_a_killed_program_leaves_its_frames(self):
        script = "start(); draw(); read(); os.kill(os.getpid(), 9)"
        self.assertEqual(len(self.passes(self.trace(script, status=-signal.SIGKILL, TESSERA_THREADS="1"))), 1)

    def test_the_option_starts_afresh_and_the_variable_adds_and_mends(self):
        script = "start(); draw(); read(); gl('Finish'); read()"
        self.trace(script)
        self.assertEqual(len(self.passes(self.trace(script))), 1)
        trace = self.folder / "trace.json"
        trace.write_bytes(trace.read_bytes()[:-20])  # As if its writer was killed.
        self.assertEqual(self.run_client([], script, TESSERA_TRACE="trace.json"), "")
        self.assertEqual(len(self.passes(self.events())), 2)

    def test_a_program_without_opengl_leaves_an_empty_timeline(self):
        self.output_of(TESSERA, "run", "--trace=trace.json", "true")
        self.assertEqual({event["ph"] for event in self.events()}, {"M"})

    def test_another_file_is_never_changed(self):
        (self.folder / "train.py").write_text("precious")
        self.assertIn("not a trace", self.run_program(TESSERA, "run", "--trace", "train.py", "true", status=1).stderr)
        warnings = self.run_client([], "start(); draw(); read()", TESSERA_TRACE="train.py")
        self.assertRegex(warnings, '^tessera: cannot write the trace ".*/train.py": .*not a trace.*\n$')
        self.assertEqual((self.folder / "train.py").read_text(), "precious")

    def test_a_full_disk_ends_the_trace_and_not_the_program(self):
        script = """
            import resource
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
            start()
            for _ in range(200): draw(); read()
        """
        warnings = self.run_client(["--trace", "trace.json"], script, TESSERA_CACHE_SIZE="0")
        self.assertRegex(warnings, "^tessera: cannot write the trace .*: File too large\n$")
        self.assertTrue(self.passes(self.events()))


if __name__ == "__main__":
    unittest.main()
