#include "base/installation.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "base/file.h"

extern "C" const char __ehdr_start[];  // The linker's name for the start of this library or program.

namespace tessera {
namespace {

// The file that an address of the process was mapped from. dladdr() would give a path that may be relative to a
// working directory that the host has since left.
std::string file_mapped_at(const void* address) {
  const File maps = open_for_reading("/proc/self/maps");
  for (char line[PATH_MAX + 128]; maps && fgets(line, sizeof line, maps.get());) {
    uintptr_t start = 0;
    uintptr_t end = 0;
    const bool is_range = sscanf(line, "%zx-%zx", &start, &end) == 2;
    const char* path = strchr(line, '/');
    if (is_range && path && reinterpret_cast<uintptr_t>(address) - start < end - start)
      return {path, strcspn(path, "\n")};
  }
  return "";
}

}  // namespace

std::string installed_path(std::string_view relative_path) {
  std::string path = file_mapped_at(reinterpret_cast<const void*>(&installed_path));
  for (int level = 0; level < 2; ++level) path.resize(std::min(path.size(), path.rfind('/')));
  return path.append("/").append(relative_path);
}

// The linker puts the build id, a hash of the whole library, right after the headers.
std::string_view build_identity() { return {__ehdr_start, 1024}; }

}  // namespace tessera
