"""tessera env, and the installed tree that it selects."""

import json
import sys
import unittest

from support import AWKWARD_NAME, BUILD, PRINT_RENDERER, TESSERA, ProgramTest

SELECT_AND_RUN = 'eval "$("$0" env)" && exec "$@"'
OPEN_OSMESA = """
#include <dlfcn.h>
int main(int argc, char** argv) { return !dlsym(dlopen(argv[1], RTLD_NOW), "OSMesaMakeCurrent"); }
"""


class EnvTest(ProgramTest):
    def install(self, name):
        self.output_of("cmake", "--install", BUILD, "--prefix", self.folder / "installed")
        return (self.folder / "installed").rename(self.folder / name)

    def test_it_selects_the_driver_whatever_the_path_holds(self):
        tessera = self.install(AWKWARD_NAME) / "bin/tessera"
        for shell in ("sh", "bash"):
            self.assertRegex(self.output_of(shell, "-c", SELECT_AND_RUN, tessera, *PRINT_RENDERER), "^Tessera ")

    def test_it_sets_what_run_sets(self):
        inherited = {"LD_LIBRARY_PATH": "/one:/it's $(two)\n"}
        with_env = self.output_of("sh", "-c", SELECT_AND_RUN, TESSERA, "env", "-0", **inherited)
        with_run = self.output_of("sh", "-c", 'exec "$0" run "$@"', TESSERA, "env", "-0", **inherited)
        self.assertCountEqual(with_env.split("\0"), with_run.split("\0"))

    def test_our_libraries_come_first_and_only_once(self):
        twice = (TESSERA, "run", TESSERA, "run", "printenv", "LD_LIBRARY_PATH")
        self.assertEqual(self.output_of(*twice, LD_LIBRARY_PATH="/a:/b"), f"{BUILD.resolve()}/lib:/a:/b\n")
        self.assertEqual(self.output_of(*twice, LD_LIBRARY_PATH=""), f"{BUILD.resolve()}/lib\n")

    def test_it_wins_over_the_osmesa_of_a_conda_environment(self):
        """Conda's programs have an RPATH, which the loader searches first."""
        (self.folder / "lib").mkdir()
        (self.folder / "main.c").write_text(OPEN_OSMESA)
        for name in ("libOSMesa.so", "libOSMesa.so.8"):
            self.output_of("gcc", "-shared", "-x", "c", "/dev/null", "-o", f"lib/{name}")
        self.output_of("gcc", "main.c", "-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib")
        for name in ("libOSMesa.so", "libOSMesa.so.8"):
            command = ("sh", "-c", SELECT_AND_RUN, TESSERA, "./a.out", name)
            self.run_program(*command, status=1, CONDA_PREFIX="/nonexistent")
            self.output_of(*command, CONDA_PREFIX=str(self.folder))

    def test_it_prints_nothing_for_a_tree_that_cannot_be_selected(self):
        for name in ("a:b", "a;b"):
            process = self.run_program(self.install(name) / "bin/tessera", "env", status=1)
            self.assertIn(f"at its '{name[1]}'", process.stderr)
            self.assertEqual(process.stdout, "")

    def test_a_system_prefix_gets_only_the_command_and_the_manifest(self):
        self.output_of("cmake", "--install", BUILD, "--prefix", "/usr/local", DESTDIR=str(self.folder))
        private = self.folder / "usr/local/lib/tessera"
        public = [path for path in self.folder.rglob("*") if not path.is_dir() and private not in path.parents]
        self.assertCountEqual([path.name for path in public], ["tessera", "tessera.1", "60_tessera.json"])

        manifests = str(self.folder / "usr/share/glvnd/egl_vendor.d")
        self.assertRegex(self.output_of(*PRINT_RENDERER, __EGL_VENDOR_LIBRARY_DIRS=manifests), "^Tessera ")
        info = self.output_of(private / "bin/tessera", "info", "--json", __EGL_VENDOR_LIBRARY_DIRS=manifests)
        [manifest] = json.loads(info)["current"]["egl"]["manifests"]
        self.assertEqual(manifest.get("library"), str(private / "lib/libEGL_tessera.so.0"))
        osmesa = "import ctypes; ctypes.CDLL('libOSMesa.so.8'); print(open('/proc/self/maps').read())"
        maps = self.output_of(self.folder / "usr/local/bin/tessera", "run", sys.executable, "-c", osmesa)
        self.assertIn(str(private / "lib/libOSMesa.so.8"), maps)


if __name__ == "__main__":
    unittest.main()
