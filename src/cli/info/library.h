#pragma once

#include <string>

namespace tessera::cli {

// A shared library that stays loaded. Failures throw std::runtime_error with the loader's words.
class Library {
 public:
  explicit Library(const std::string& name);

  std::string path() const;
  void* find(const char* symbol) const;

 private:
  void* handle_;
};

}  // namespace tessera::cli

// The function of this name in a library, with the type that its header declares.
#define TESSERA_FUNCTION(library, name) reinterpret_cast<decltype(&::name)>((library).find(#name))
