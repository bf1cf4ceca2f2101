#include "exec/kernel_cache.h"

#include <fmt/format.h>
#include <pthread.h>

#include "ir/function.h"

namespace tessera::exec {

Ref<Kernel> KernelCache::find(std::span<const std::byte> key, std::string_view name,
                              FunctionRef<ir::Function()> build) {
  fmt::memory_buffer joined;  // Most keys fit it with no allocation.
  joined.append(name);
  joined.push_back('\0');
  joined.append(std::string_view(reinterpret_cast<const char*>(key.data()), key.size()));
  const std::string_view full_key(joined.data(), joined.size());
  std::unique_lock lock(mutex_);
  if (Ref<Kernel> found = look_up(full_key)) return found;

  // Building is slow, and may find other kernels. Of two threads that race, both use the first one's kernel.
  lock.unlock();
  Ref<Kernel> built = make_ref<Kernel>(name, build());
  lock.lock();
  if (Ref<Kernel> found = look_up(full_key)) return found;
  insert({std::string(full_key), built});
  return built;
}

bool KernelCache::is_at_rest() { return std::unique_lock(mutex_, std::try_to_lock).owns_lock(); }

Ref<Kernel> KernelCache::look_up(std::string_view key) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->kernel;
}

void KernelCache::insert(Entry entry) {
  std::list<Entry> added;  // It joins the others only when nothing more can throw.
  added.push_back(std::move(entry));
  by_key_.emplace(added.front().key, added.begin());
  used_ += added.front().memory_size();
  entries_.splice(entries_.begin(), added);
  while (used_ > budget_ && entries_.size() > 1) {
    used_ -= entries_.back().memory_size();
    by_key_.erase(entries_.back().key);
    entries_.pop_back();
  }
}

Ref<Kernel> find_kernel(std::span<const std::byte> key, std::string_view name, FunctionRef<ir::Function()> build) {
  constexpr size_t budget = 32 << 20;
  // The child of a fork abandons a cache that another thread was changing, so a fork need not wait for it.
  static KernelCache* cache = [] {
    pthread_atfork(nullptr, nullptr, [] {
      if (!cache || !cache->is_at_rest()) cache = new KernelCache(budget);
    });
    return new KernelCache(budget);
  }();
  return cache->find(key, name, build);
}

Ref<Kernel> share_kernel(std::string_view name, ir::Function function) {
  const std::vector<uint8_t> key = ir::serialise(function);
  return find_kernel(std::as_bytes(std::span(key)), name, [&] { return std::move(function); });
}

}  // namespace tessera::exec
