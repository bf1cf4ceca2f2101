#include <fmt/core.h>

#include <stdexcept>

#include "base/disk_cache.h"
#include "base/settings.h"
#include "cli/commands.h"

namespace tessera::cli {

int show_cache(bool clears) {
  if (!settings().cache_folder) {
    throw std::runtime_error("there is no cache, because neither XDG_CACHE_HOME nor HOME is an absolute path");
  }
  const uint32_t megabytes = settings().cache_megabytes;
  const DiskCache cache(settings().cache_folder, uint64_t{megabytes} << 20);
  if (clears) cache.clear();
  const DiskCache::Usage usage = cache.usage();
  fmt::print("Folder:  {}\nKernels: {}\nSize:    {:.1f} MiB\nLimit:   {}\n", cache.folder(), usage.files,
             static_cast<double>(usage.bytes) / (1 << 20),
             megabytes == 0 ? "switched off by TESSERA_CACHE_SIZE=0" : fmt::format("{} MiB", megabytes));
  if (clears && usage.files != 0)
    throw std::runtime_error(fmt::format("cannot remove all files in {}", cache.folder()));
  return 0;
}

}  // namespace tessera::cli
