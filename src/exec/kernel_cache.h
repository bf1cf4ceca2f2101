#pragma once

#include <list>
#include <mutex>
#include <string>
#include <unordered_map>

#include "exec/kernel.h"

namespace tessera::exec {

// The kernels that were found most recently, up to a budget of memory. See find_kernel().
class KernelCache {
 public:
  explicit KernelCache(size_t budget) : budget_(budget) {}

  Ref<Kernel> find(std::span<const std::byte> key, std::string_view name, FunctionRef<ir::Function()> build);

  // False in the child of a fork that caught another thread changing the cache.
  bool is_at_rest();

 private:
  struct Entry {
    std::string key;
    Ref<Kernel> kernel;

    size_t memory_size() const { return key.size() + kernel->memory_size(); }
  };

  Ref<Kernel> look_up(std::string_view key);
  void insert(Entry entry);

  std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently found first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  size_t budget_;
  size_t used_ = 0;
};

}  // namespace tessera::exec
