"""The .deb, the tarball and the wheel, unpacked away from the build tree."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import AWKWARD_NAME, BUILD, PRINT_RENDERER, ROOT, ProgramTest

CPACK = ["cpack", "--config", BUILD / "CPackConfig.cmake"]
PRINT_MAPS = "print(open('/proc/self/maps').read())"


def setUpModule():
    global packages
    if not CPACK[-1].exists():
        raise unittest.SkipTest("packages are made only on Debian")
    packages = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    subprocess.run([*CPACK, "-B", packages], check=True, stdout=subprocess.DEVNULL)


def unpack(kind, *command, name=AWKWARD_NAME):
    """Runs the command on the package, with a folder to put it in."""
    [package] = packages.glob(f"*.{kind}")
    folder = packages / kind / name
    folder.mkdir(parents=True)
    subprocess.run([{"PACKAGE": package, "FOLDER": folder}.get(word, word) for word in command], check=True)
    return folder


def files_in(tree):
    return {str(path.relative_to(tree)) for path in tree.rglob("*") if not path.is_dir()}


class TarballTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.tree = unpack("tar.gz", "tar", "-xf", "PACKAGE", "--strip-components=1", "-C", "FOLDER")
        cls.tessera = cls.tree / "bin/tessera"

    def test_it_compiles_and_draws(self):
        demo = self.output_of(self.tessera, "demo", "--size", "32x18", "--frames", "1", TESSERA_EXECUTOR="jit")
        self.assertIn("Tessera", demo)

    def test_programs_get_its_libglvnd_by_either_name(self):
        script = f"import ctypes; ctypes.CDLL('libEGL.so'); ctypes.CDLL('libOpenGL.so.0'); {PRINT_MAPS}"
        maps = self.output_of(self.tessera, "run", sys.executable, "-c", script)
        self.assertEqual(set(re.findall(r"(/.*)/lib(?:EGL\.|OpenGL|GLdispatch)", maps)), {f"{self.tree}/lib/glvnd"})
        self.assertRegex(self.output_of(self.tessera, "run", *PRINT_RENDERER), "^Tessera ")

    def test_it_needs_only_the_libraries_that_the_manual_names(self):
        binaries = [path for path in self.tree.rglob("*") if path.is_file() and path.read_bytes()[:4] == b"\x7fELF"]
        included = {path.name for path in binaries}
        self.assertLessEqual({"tessera", "tessera-jit", "libtessera.so"}, included)
        for binary in binaries:
            needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", self.output_of("readelf", "--dynamic", binary)))
            extra = {name for name in needed - included if not name.startswith(("libc.", "libm.", "ld-linux"))}
            allowed = {"libGLX": {"libX11.so.6"}, "libastcenc": {"libstdc++.so.6", "libgcc_s.so.1"}}
            self.assertLessEqual(extra, allowed.get(binary.name.split(".")[0], set()), binary)

    def test_it_carries_the_licences(self):
        documents = self.tree / "share/doc/tessera"
        self.assertIn("Apache License", (documents / "LICENSE").read_text())
        self.assertIn("LLVM Exceptions", (documents / "third-party/llvm-19.txt").read_text())
        for notice in documents.glob("third-party/*.txt"):
            for name in re.findall(r"common-licenses/([\w.-]*\d)", notice.read_text()):
                self.assertTrue((documents / "third-party/common-licenses" / name).is_file(), name)

    def test_the_oldest_glibc_is_stated_and_checked(self):
        [wheel] = packages.glob("*.whl")
        self.assertIn("manylinux_2_34", wheel.name)
        self.assertIn("glibc 2.34", (ROOT / "README.md").read_text())
        too_old = ("-G", "TGZ", "-B", self.folder, "-D", "CPACK_TESSERA_OLDEST_GLIBC=2.33")
        self.assertRegex(self.run_program(*CPACK, *too_old, status=1).stderr, r"needs\s+glibc\s+2.34")


class DebTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.root = unpack("deb", "dpkg-deb", "--extract", "PACKAGE", "FOLDER")

    def test_it_shares_no_name_with_another_package(self):
        self.assertEqual([name for name in files_in(self.root) if "tessera" not in name], [])
        self.assertEqual([path.name for path in (self.root / "usr/lib").iterdir()], ["tessera"])
        self.assertRegex(self.output_of(self.root / "usr/bin/tessera", "run", *PRINT_RENDERER), "^Tessera ")

    def test_it_serves_egl_unasked_but_after_other_drivers(self):
        [manifest] = self.root.glob("usr/share/glvnd/egl_vendor.d/*")
        self.assertGreater(manifest.name, "50_mesa.json")
        libraries = f"{self.root}{(self.root / 'etc/ld.so.conf.d/zz-tessera.conf').read_text().strip()}"
        self.assertEqual([path.name for path in Path(libraries).iterdir() if path.exists()], ["libEGL.so.1"])
        variables = {"__EGL_VENDOR_LIBRARY_DIRS": str(manifest.parent), "LD_LIBRARY_PATH": libraries}
        self.assertRegex(self.output_of(*PRINT_RENDERER, **variables), "^Tessera ")

    def test_it_goes_before_mesa_only_while_mesa_has_no_drivers(self):
        scripts = unpack("deb", "dpkg-deb", "--control", "PACKAGE", "FOLDER", name="control")
        manifests = self.folder / "usr/share/glvnd/egl_vendor.d"
        drivers = self.folder / re.search(r"usr/lib/.*/dri", (scripts / "triggers").read_text())[0]
        for folder in (manifests, drivers):
            folder.mkdir(parents=True)
        for name in ("10_nvidia.json", "50_mesa.json", "60_tessera.json"):
            (manifests / name).write_text(name[3:-5])

        def order_after(script):
            self.output_of(scripts / script, DPKG_ROOT=str(self.folder))
            return [path.read_text() for path in sorted(manifests.iterdir())]

        self.assertEqual(order_after("postinst"), ["nvidia", "tessera", "mesa", "tessera"])
        self.assertEqual(order_after("prerm"), ["nvidia", "mesa", "tessera"])
        order_after("postinst")
        (drivers / "radeonsi_dri.so").touch()
        self.assertEqual(order_after("postinst"), ["nvidia", "mesa", "tessera"])


class WheelTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        pip = ("/usr/bin/python3", "-m", "pip", "--isolated", "--quiet", "install", "--root-user-action=ignore")
        cls.site = unpack("whl", *pip, "--no-index", "--no-compile", "--target", "FOLDER", "PACKAGE")
        cls.tree = cls.site / "tessera_gl"

    def python(self, script, **options):
        path = f"{self.site}:{ROOT / 'tests/programs'}"
        defaults = {"PYTHONPATH": path, "DISPLAY": "", "WAYLAND_DISPLAY": ""}
        return self.run_program(sys.executable, "-B", "-c", f"import ctypes, os\n{script}", **defaults | options)

    def test_importing_selects_the_driver_here_and_in_children(self):
        script = "import tessera_gl, renderer_name, subprocess, sys; renderer_name.main(); sys.stdout.flush()\n"
        script += "subprocess.run([sys.executable, renderer_name.__file__])"
        self.assertRegex(self.python(script).stdout, r"^Tessera .*\nTessera ")

    def test_it_may_follow_libraries_that_are_loaded_but_unused(self):
        for library in ("libGL.so.1", "libEGL.so.1"):
            script = f"ctypes.CDLL('{library}'); import tessera_gl, renderer_name; renderer_name.main()"
            self.assertRegex(self.python(script).stdout, "^Tessera ")

    def test_every_name_of_a_library_leads_to_ours(self):
        names = ["libOSMesa.so", "libOSMesa.so.8", "libEGL.so", "libGL.so", "libGLX_tessera.so.0"]
        script = f"import tessera_gl; [ctypes.CDLL(name) for name in {names}]; {PRINT_MAPS}\n"
        script += "ctypes.CDLL('libOSMesa.so').OSMesaMakeCurrent"
        folders = set(re.findall(r"(/.*)/lib(?:OSMesa|EGL|GL)", self.python(script).stdout))
        self.assertEqual(folders, {f"{self.tree}/lib", f"{self.tree}/lib/glvnd"})

    def test_it_says_when_egl_has_already_found_no_driver(self):
        script = "ctypes.CDLL('libEGL.so.1').eglGetDisplay(0); import tessera_gl"
        process = self.python(script, status=1, __EGL_VENDOR_LIBRARY_FILENAMES="/nonexistent.json")
        self.assertRegex(process.stderr, "ImportError: .*too late: EGL has already looked")

    def test_it_says_when_another_driver_is_loaded(self):
        other = shutil.copy(self.tree / "lib/glvnd/libGLdispatch.so.0", self.folder / "libEGL_other.so.0")
        process = self.python(f"ctypes.CDLL('{other}'); import tessera_gl", status=1)
        self.assertRegex(process.stderr, "ImportError: .*too late: .*libEGL_other")

    def test_it_warns_when_mujoco_has_already_chosen_a_window(self):
        (self.folder / "mujoco.py").touch()
        self.assertIn("too late for MuJoCo", self.python("import mujoco, tessera_gl").stderr)
        self.assertEqual(self.python("import mujoco, tessera_gl", MUJOCO_GL="egl").stderr, "")

    def test_toolkits_are_sent_to_egl_only_with_no_display_and_no_other_choice(self):
        script = "import tessera_gl; print(os.environ.get('MUJOCO_GL'))"
        self.assertEqual(self.python(script).stdout, "egl\n")
        self.assertEqual(self.python(script, MUJOCO_GL="osmesa").stdout, "osmesa\n")
        self.assertEqual(self.python(script, PYOPENGL_PLATFORM="osmesa").stdout, "osmesa\n")
        self.assertEqual(self.python(script, DISPLAY=":987").stdout, "None\n")

    def test_its_command_sets_what_importing_sets(self):
        command = (self.site / "bin/tessera", "run", "env", "-0")
        with_run = set(self.output_of(*command, PYTHONPATH=str(self.site), LC_ALL="C.UTF-8").split("\0"))
        added = with_run - {f"{name}={value}" for name, value in os.environ.items()}
        with_import = set(self.python("import tessera_gl; os.system('env -0')", LC_ALL="C.UTF-8").stdout.split("\0"))
        self.assertEqual([line for line in added - with_import if not line.startswith("PYTHONPATH=")], [])
        self.assertIn("__GLX_VENDOR_LIBRARY_NAME=tessera", added)


if __name__ == "__main__":
    unittest.main()
