#pragma once

#include <string_view>
#include <vector>

#include "exec/kernel.h"
#include "ir/phases.h"

namespace tessera::exec {

// Runs a kernel that has barriers, as ir/phases.h describes. Each phase warms up and is compiled by itself.
class PhaseRunner {
 public:
  PhaseRunner(std::string_view name, const ir::Function& optimised);

  void run(const void* arguments, uint32_t count) const;
  bool is_compiled() const;
  size_t memory_size() const;

 private:
  ir::PhasedKernel plan_;  // Without the functions.
  std::vector<Ref<Kernel>> kernels_;
};

}  // namespace tessera::exec
