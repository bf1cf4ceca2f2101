"""Becomes the tessera command. It is outside tessera_gl because importing that would already select the driver."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the programs that `tessera run` starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), "tessera_gl/bin/tessera"), ["tessera", *sys.argv[1:]])
