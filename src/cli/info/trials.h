#pragma once

#include "cli/info/probe.h"

// What the probes try. Each opens the libraries that it needs, and throws std::runtime_error if it cannot go on.
namespace tessera::cli {

// The EGL drivers that libglvnd would load, in its order: {"searched", "drivers": [{"manifest", "library", "error"}]}.
Json try_manifests();

// What a program gets from each interface: {"driver", "library"}, the second being the file that it opens.
Json try_default_display();
Json try_first_device();
Json try_glx();
Json try_osmesa();

// {"libraries": [{"name", "needed_for", "package", "is_essential", and "path" or "error"}]}.
Json try_libraries();

// These need Tessera to be selected. The first gives its versions and extensions, and the second runs machine code.
Json try_tessera();
Json try_compiler();

}  // namespace tessera::cli
