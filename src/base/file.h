#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace tessera {

// Not a stream: those bring the locales of the C++ library into the driver, and slow its loading.
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Null on failure. The host's child processes do not inherit these.
inline File open_for_reading(const std::string& path) { return {std::fopen(path.c_str(), "re"), &std::fclose}; }
inline File open_for_writing(const std::string& path) { return {std::fopen(path.c_str(), "we"), &std::fclose}; }

}  // namespace tessera
