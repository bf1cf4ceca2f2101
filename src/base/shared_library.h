#pragma once

#include <dlfcn.h>

#include "base/spare_memory.h"

namespace tessera {

// A library that is loaded only by the programs that need it, and then stays. Derive from this,
// and declare each symbol with TESSERA_IMPORT.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* soname) : handle_(dlopen(soname, RTLD_NOW | RTLD_LOCAL)) {
    // A lack of memory passes, and must not be remembered as a missing library.
    if (!handle_) require_spare_memory(size_t{8} << 20);
  }

  // Whether the library and all its symbols were found.
  bool is_loaded() const { return is_complete_; }

 protected:
  void* find(const char* name) {
    void* address = handle_ ? dlsym(handle_, name) : nullptr;
    if (!address) is_complete_ = false;
    return address;
  }

 private:
  void* handle_;
  bool is_complete_ = true;
};

// The one instance of such a class, loaded at the first call.
template <class Library>
const Library& library() {
  static const Library instance;
  return instance;
}

}  // namespace tessera

// A member that points to the function or variable of the same name.
#define TESSERA_IMPORT(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))
