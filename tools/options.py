"""Values that the command lines of several tools take."""

import argparse
import re
import zlib


def regex(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is not a regular expression: {error}")


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of at least 1")
    return int(text)


def is_in_sample(name: str, one_in: int) -> bool:
    """By the name alone, so that a sample keeps its members when others are added."""
    return zlib.crc32(name.encode()) % one_in == 0
