#include "base/folders.h"

#include <sys/stat.h>

#include <cerrno>

namespace tessera {

void make_folders(const std::string& path, mode_t permissions) {
  if (mkdir(path.c_str(), permissions) == 0 || errno != ENOENT || path.rfind('/') == std::string::npos) return;
  make_folders(path.substr(0, path.rfind('/')), permissions);
  mkdir(path.c_str(), permissions);
}

}  // namespace tessera
