#pragma once

#include <unistd.h>

#include <cstddef>
#include <fstream>

namespace tessera::test {

inline size_t resident_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

}  // namespace tessera::test
