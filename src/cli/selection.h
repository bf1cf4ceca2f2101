#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::cli {

// The tree that this program is part of, built or installed.
std::filesystem::path installation_root();

struct Variable {
  const char* name;
  std::string value;
};

// What makes the driver in that tree the only one that a program gets. libglvnd skips a driver that does not load and
// says nothing, so this tries it first, and throws std::runtime_error with the reason.
std::vector<Variable> selecting_variables();

// Sets those variables, for this process and its children.
void select_driver();

}  // namespace tessera::cli
