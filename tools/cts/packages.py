"""The packages of the CTS that count, and their must-pass lists."""

import sys
from dataclasses import dataclass
from pathlib import Path

# A build of the CTS has this beside its program.
MUST_PASS_FOLDER = "gl_cts/data/mustpass"


@dataclass(frozen=True)
class Package:
    name: str
    must_pass_list: str
    surface_side: int  # As in the first configuration that the list is submitted with.
    is_default: bool = True

    def read_cases(self, glcts: Path) -> list[str]:
        path = glcts.parent / MUST_PASS_FOLDER / self.must_pass_list
        if not path.exists():
            sys.exit(f"{path} is missing: leave glcts in the folder that its build put it in")
        return path.read_text().split()


PACKAGES = [
    Package("KHR-GL46", "gl/khronos_mustpass/main/gl46-main.txt", 64),
    Package("dEQP-GLES2", "gles/aosp_mustpass/main/gles2-main.txt", 256),
    Package("dEQP-GLES3", "gles/aosp_mustpass/main/gles3-main.txt", 256),
    Package("dEQP-GLES31", "gles/aosp_mustpass/main/gles31-main.txt", 256),
    Package("dEQP-EGL", "egl/aosp_mustpass/main/egl-main.txt", 256),
    Package("KHR-Single-GL46", "gl/khronos_mustpass_single/main/gl46-khr-single.txt", 64, is_default=False),
    *(
        Package(f"KHR-GLES{version}", f"gles/khronos_mustpass/main/gles{version}-khr-main.txt", 64, is_default=False)
        for version in (2, 3, 31, 32)
    ),
]
