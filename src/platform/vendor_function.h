#pragma once

// What the EGL and GLX vendors of libglvnd have in common.
#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>

namespace tessera::platform {

// The name of an entry point, as a template argument.
template <size_t size>
struct EntryName {
  constexpr EntryName(const char (&literal)[size]) { std::copy_n(literal, size, text); }
  char text[size]{};
};

struct VendorFunction {
  std::string_view name;
  void* address = nullptr;
  void* stub = nullptr;  // This and the index are only for functions that libglvnd does not dispatch itself.
  int* dispatch_index = nullptr;
};

// All null if the table has no such function.
inline VendorFunction find_vendor_function(std::span<const VendorFunction> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &VendorFunction::name);
  return found == table.end() ? VendorFunction{} : *found;
}

}  // namespace tessera::platform
