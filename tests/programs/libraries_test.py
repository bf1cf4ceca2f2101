"""The libraries can be loaded into any process: what they export, need and do at load."""

import re
import sys
import unittest

from support import BUILD, ProgramTest

EXPORTS = {
    "libtessera.so": ["tessera_egl_main", "tessera_glx_main", "tessera_osmesa_proc_address"],
    "libEGL_tessera.so.0": ["__egl_Main"],
    "libGLX_tessera.so.0": ["__glx_Main"],
}
OSMESA = "libOSMesa.so.8"


class LibrariesTest(ProgramTest):
    def readelf(self, option, library):
        return self.output_of("readelf", "--wide", option, BUILD / "lib" / library)

    def test_each_exports_only_its_interface(self):
        for library, symbols in EXPORTS.items():
            listing = self.output_of("nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "lib" / library)
            self.assertEqual(listing.split(), symbols)

    def test_osmesa_exports_only_osmesa_and_gl(self):
        names = self.output_of("nm", "--dynamic", "--defined-only", "--just-symbols", BUILD / "lib" / OSMESA).split()
        self.assertEqual([name for name in names if not name.startswith(("gl", "OSMesa"))], [])
        self.assertLessEqual({"OSMesaMakeCurrent", "glBegin", "glBindFramebufferEXT"}, set(names))

    def test_they_need_only_the_c_library(self):
        for library in [*EXPORTS, OSMESA]:
            for needed in re.findall(r"\(NEEDED\).*\[(.*)\]", self.readelf("--dynamic", library)):
                self.assertRegex(needed, r"^(libc\.|libm\.|ld-linux|libtessera\.)")
            imports = self.output_of("nm", "--dynamic", "--undefined-only", "--just-symbols", BUILD / "lib" / library)
            self.assertEqual([name for name in imports.split() if re.match(r"_Z(?!GTt|TH)|_Unwind", name)], [])

    def test_the_driver_stays_loaded_binds_to_itself_and_takes_no_static_tls(self):
        dynamic = self.readelf("--dynamic", "libtessera.so")
        self.assertIn("NODELETE", dynamic)
        self.assertIn("SYMBOLIC", dynamic)
        self.assertNotIn("STATIC_TLS", dynamic)
        self.assertNotRegex(self.readelf("--relocs", "libtessera.so"), r"_TPOFF|_TPREL")

    def test_the_driver_holds_no_llvm(self):
        self.assertNotIn("_ZN4llvm", self.readelf("--symbols", "libtessera.so"))

    def test_loading_starts_no_thread(self):
        script = "import ctypes, os, sys; ctypes.CDLL(sys.argv[1]); print(len(os.listdir('/proc/self/task')))"
        self.assertEqual(self.output_of(sys.executable, "-c", script, BUILD / "lib/libEGL_tessera.so.0"), "1\n")


if __name__ == "__main__":
    unittest.main()
