"""The cases whose pictures may be further from llvmpipe's than tools/pictures.py allows: how far, and why."""

import re
from typing import NamedTuple

from tools.pictures import MOST_SHARE_FAR_APART, Difference


class Excuse(NamedTuple):
    cases: str
    reason: str
    most_mean: float
    most_share_far_apart: float = MOST_SHARE_FAR_APART


EXCUSES = [
    Excuse(r"^(blend|blit|mipmaps|render)/(rgb565|rgb5_a1)/", "llvmpipe does not always take the nearest step", 5),
    Excuse(r"^render/rgba4/", "the blue lies just between two steps", 17),
    Excuse(r"^(blend|render|resolve)/r11f_g11f_b10f/", "llvmpipe rounds small floats down", 5),
    Excuse(r"^mipmaps/(rgb9_e5|sluminance|sr8|srg8)", "llvmpipe has another filter for these formats", 9),
    Excuse(r"^lookup/dependent/", "the second lookup magnifies the rounding of the first", 3),
    Excuse(r"^encode_compressed/", "each encoder loses something else", 15, 0.1),
    Excuse(r"^samples_[248]/alpha_to_coverage/", "llvmpipe dithers the coverage", 18, 0.45),
    Excuse(r"^samples_2/.*/small", "llvmpipe gives 4 samples for 2", 4, 0.05),
    Excuse(r"^raster/smooth_points/", "llvmpipe's points are smaller, with a harder edge", 12, 0.2),
    Excuse(r"^raster/polygon_smooth/", "llvmpipe does not smooth polygons", 13, 0.2),
    Excuse(r"^raster/stippled_lines/", "one lit pixel more or less shifts the rest of a strip's pattern", 19, 0.17),
]
EXCUSES_OF_MESA_22 = [
    Excuse(r"^shader/sorting/", "Mesa 22 sorts wrongly; Mesa 26 agrees with Tessera", 60, 0.9),
    Excuse(r"^samples_[24]/alpha_to_coverage/", "the number of samples for an alpha is not specified", 22, 0.5),
]


def find_reason(case: str, difference: Difference, peer_version: str) -> str | None:
    for excuse in EXCUSES + (EXCUSES_OF_MESA_22 if "Mesa 22." in peer_version else []):
        is_within = difference.mean <= excuse.most_mean and difference.share_far_apart <= excuse.most_share_far_apart
        if is_within and re.search(excuse.cases, case):
            return excuse.reason
    return None
