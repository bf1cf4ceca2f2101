#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/function_ref.h"
#include "base/ref.h"

namespace tessera::ir {
class Function;
}

namespace tessera::exec {

class PhaseRunner;

// A function that is ready to run. It starts in the interpreter and moves to machine code once it proves hot; both
// give the same bits.
class Kernel : public RefCounted {
 public:
  // Optimises `function`. Profiles and dumps show `name`.
  Kernel(std::string_view name, ir::Function function);
  ~Kernel() override;

  // Runs the function for items 0 to count - 1. Any number of threads may call at once, each inside a
  // FloatEnvironment. Cheap enough to call for a handful of items.
  void run(const void* arguments, uint32_t count) const {
    if (const Entry entry = entry_.load(std::memory_order_acquire)) return entry(arguments, count, nullptr);
    run_with_scratch(arguments, count);
  }

  bool is_compiled() const;

  // Roughly what the kernel occupies, in bytes.
  size_t memory_size() const;

 private:
  using Entry = void (*)(const void* arguments, uint32_t count, std::byte* scratch);
  struct Tiers;

  void run_with_scratch(const void* arguments, uint32_t count) const;

  mutable std::atomic<Entry> entry_{nullptr};  // Set once there is machine code that needs no scratch memory.
  std::unique_ptr<Tiers> tiers_;
  std::unique_ptr<const PhaseRunner> phases_;  // Instead, if the function has barriers.
};

// Whether the kernels that exist take so much memory that whoever holds many should let some go.
bool is_kernel_memory_tight();

// The process's kernel for `name` and `key`, which `build` makes if there is none. Kernels with different names never
// share keys. The least recently found leave the cache when it is full, and live on while they are held.
// This takes a lock and hashes the key, so keep the result for as long as the state behind the key stands.
Ref<Kernel> find_kernel(std::span<const std::byte> key, std::string_view name, FunctionRef<ir::Function()> build);

// The same, with the function itself as the key. Programs often repeat a shader, and their kernels then warm up and are
// compiled as one.
Ref<Kernel> share_kernel(std::string_view name, ir::Function function);

// The bytes of a struct that has no padding, for use as a key.
template <class Key>
  requires std::has_unique_object_representations_v<Key>
std::span<const std::byte> key_bytes(const Key& key) {
  return std::as_bytes(std::span(&key, 1));
}

}  // namespace tessera::exec
