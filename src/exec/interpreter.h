#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/settings.h"

namespace tessera::ir {
class Function;
}

namespace tessera::exec {

struct Bytecode;

// Runs a kernel without compiling it, each operation over a wide batch of lanes.
class Interpreter {
 public:
  // The function is optimised, and need not outlive this.
  explicit Interpreter(const ir::Function& kernel, Isa isa = settings().isa);
  ~Interpreter();

  size_t scratch_size() const;
  size_t memory_size() const;

  // Any number of threads may run at once, each inside a FloatEnvironment and with its own scratch, aligned to 64
  // bytes. Returns the work done, as the number of operations run, each over a batch.
  uint64_t run(const void* arguments, uint32_t count, std::byte* scratch) const;

 private:
  std::unique_ptr<const Bytecode> bytecode_;
};

}  // namespace tessera::exec
