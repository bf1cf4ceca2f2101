#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tessera::ir {
struct CompileResult;
}

namespace tessera::exec {

// A compiled kernel, mapped for execution. Its pages are never writable and executable at once.
class MachineCode {
 public:
  using Entry = void (*)(const void* arguments, uint32_t count, std::byte* scratch);

  // Throws std::system_error if the system refuses the mapping.
  MachineCode(const ir::CompileResult& compiled, std::string_view name);
  ~MachineCode();
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;

  // Zero if entry() may be called directly, with no scratch memory.
  size_t scratch_size() const { return array_size_ + own_stack_size_; }
  Entry entry() const { return entry_; }
  void run(const void* arguments, uint32_t count, std::byte* scratch) const;

 private:
  void* pages_;
  size_t size_;
  Entry entry_;
  size_t array_size_;
  size_t own_stack_size_ = 0;
};

}  // namespace tessera::exec
