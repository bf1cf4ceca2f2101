#include "cli/info/library.h"

#include <dlfcn.h>
#include <link.h>

#include <stdexcept>

namespace tessera::cli {

Library::Library(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW)) {
  if (!handle_) throw std::runtime_error(dlerror());
}

std::string Library::path() const {
  const link_map* map = nullptr;
  dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return map->l_name;
}

void* Library::find(const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (!address) throw std::runtime_error(dlerror());
  return address;
}

}  // namespace tessera::cli
