#pragma once

#include "cli/info/probe.h"

namespace tessera::cli {

// All that `tessera info` knows, in the form that docs/troubleshooting.md gives for --json. Leaves Tessera selected.
Json diagnose();

}  // namespace tessera::cli
