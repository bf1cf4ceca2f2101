"""Options and variables are checked, and the help, the man page and the docs all have them."""

import re
import unittest

from support import BUILD, ROOT, TESSERA, ProgramTest


class OptionsTest(ProgramTest):
    def refusal(self, *arguments):
        process = self.run_program(TESSERA, *arguments, status=None)
        self.assertNotEqual(process.returncode, 0)
        self.assertEqual(process.stdout, "")
        return process.stderr

    def test_a_mistake_is_named_with_the_choices(self):
        self.assertRegex(self.refusal("rnu"), r'"rnu"\nThe choices are:\n  run\n  env\n  info\n')
        self.assertIn("\n  demo\n", self.refusal())
        self.assertRegex(self.refusal("run", "--debgu", "echo", "started"), r'"--debgu"\n.*\n  --debug\n')
        self.assertRegex(self.refusal("info", "--jsno"), r'"--jsno"\n.*\n  --json\n')
        self.assertRegex(self.refusal("demo", "--frames", "0"), "--frames: .*1 to 100000")

    def test_a_forgotten_path_is_noticed(self):
        self.assertIn("--trace: it needs a path", self.refusal("run", "--trace", "--debug", "echo", "started"))
        self.assertIn("--capture: it needs a path", self.refusal("run", "--capture", "", "echo", "started"))
        self.assertIn("needs a program", self.refusal("run", "--trace", "glxgears"))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_variables_get_one_message_each(self):
        for variable, value, message in (
            ("TESSERA_ISA", "z\x1b80", r"TESSERA_ISA=z\x1b80: it must be one of baseline, avx2, avx512"),
            ("TESSERA_DEBUG", "2", "TESSERA_DEBUG=2: it must be one of 0, 1"),
            ("TESSERA_THREADS", "257", "TESSERA_THREADS=257: it must be a whole number from 1 to 256"),
            ("TESSERA_DUMP_KERNELS", "absent", "TESSERA_DUMP_KERNELS=absent: it must be a folder that exists"),
            ("TESSERA_THRAEDS", "2", "TESSERA_THRAEDS: there is no such variable; did you mean TESSERA_THREADS?"),
            ("tessera_debug", "1", "tessera_debug: there is no such variable; did you mean TESSERA_DEBUG?"),
        ):
            with self.subTest(variable):
                expected = f"tessera: ignoring {message}\n"
                self.assertEqual(self.run_client([], "start(); read()", **{variable: value}), expected)
                self.assertEqual(self.run_client(["env", f"{variable}={value}"], "start(); read()"), expected)

    def test_the_value_of_an_unknown_variable_is_not_shown(self):
        message = self.run_program(TESSERA, "run", "true", TESSERA_PASSWORD="secret").stderr
        self.assertIn("the choices are TESSERA_DEBUG, ", message)
        self.assertNotIn("secret", message)

    def test_values_may_have_blanks_and_capitals(self):
        script = 'start(); assert gl("GetString", "GL_RENDERER", result=c_char_p).endswith(b"(baseline, 3 threads)")'
        self.assertEqual(self.run_client([], script, TESSERA_ISA="Baseline", TESSERA_THREADS=" 3\r"), "")

    def test_the_man_page_and_the_docs_have_every_command_option_and_variable(self):
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "tree")
        manual = (self.folder / "tree/share/man/man1/tessera.1").read_text().replace("\\-", "-")
        settings = (ROOT / "docs/settings.md").read_text()
        self.assertIn(self.output_of(TESSERA, "--version").strip(), manual)
        for command in re.findall(r"^  (\w+)  ", self.output_of(TESSERA, "--help"), re.MULTILINE):
            for word in (f"tessera {command}", *re.findall(r"--\w+", self.output_of(TESSERA, command, "--help"))):
                self.assertIn(word, manual)
                self.assertIn(word, settings)
        documented = re.findall(r"^\| `(TESSERA_\w+)`", settings, re.MULTILINE)
        self.assertEqual(documented, re.findall(r"^\\fB(TESSERA_\w+)", manual, re.MULTILINE))
        self.assertIn("TESSERA_TRACE", documented)


if __name__ == "__main__":
    unittest.main()
