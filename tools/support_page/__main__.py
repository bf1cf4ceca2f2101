"""Rewrites the end of docs/support.md with the versions, extensions and limits that the built driver reports."""

import argparse

from tools import drivers
from tools.support_page.page import PAGE, updated_page

argparse.ArgumentParser(prog="scripts/support-page", description=__doc__).parse_args()
PAGE.write_text(updated_page(drivers.tessera().environment()))
