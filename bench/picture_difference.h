#pragma once

#include "cli/kit/picture.h"

namespace tessera::bench {

// Reports how far two pictures differ, for tools/pictures.py to judge. Throws if their sizes differ.
void report_difference(const kit::Picture& first, const kit::Picture& second);

}  // namespace tessera::bench
