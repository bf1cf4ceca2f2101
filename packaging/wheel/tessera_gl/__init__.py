"""Makes Tessera the OpenGL of this process and its children. Import it before anything that uses OpenGL.

It raises ImportError if the process has already chosen another driver.
"""

from tessera_gl._selection import select_driver as _select_driver
from tessera_gl._toolkits import configure_toolkits as _configure_toolkits

_select_driver()
_configure_toolkits()
