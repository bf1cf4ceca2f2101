#pragma once

#include <sys/types.h>

#include <string>

namespace tessera {

// Makes a folder and those above it, as far as it can. Not std::filesystem: that brings the locales of the C++ library
// into the driver.
void make_folders(const std::string& path, mode_t permissions);

}  // namespace tessera
