#pragma once

#include <string>
#include <vector>

namespace tessera::cli {

struct ManualOption {
  std::string usage;  // Such as "--trace FILE".
  std::string description;
};

struct ManualCommand {
  std::string name;
  std::string operands;
  std::string description;
  std::vector<ManualOption> options;
};

// Writes the man page. The build does that, from the definitions that the command line is read with.
void print_manual(const std::vector<ManualOption>& common_options, const std::vector<ManualCommand>& commands);

}  // namespace tessera::cli
