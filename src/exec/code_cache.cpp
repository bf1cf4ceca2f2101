#include "exec/code_cache.h"

#include <atomic>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include "base/file.h"
#include "exec/compiler_process.h"

namespace tessera::exec {
namespace {

template <class Plain>
std::span<const uint8_t> bytes_of(const Plain& value) {
  static_assert(std::has_unique_object_representations_v<Plain>);
  return {reinterpret_cast<const uint8_t*>(&value), sizeof value};
}

}  // namespace

// Without a lock, which a fork could catch held.
const CodeCache& CodeCache::shared() {
  static constinit std::atomic<const CodeCache*> shared{nullptr};
  if (const CodeCache* cache = shared.load(std::memory_order_acquire)) return *cache;
  auto fresh = std::make_unique<const CodeCache>(DiskCache::of_user(), installed_compiler_path());
  const CodeCache* winner = nullptr;
  return shared.compare_exchange_strong(winner, fresh.get()) ? *fresh.release() : *winner;
}

// The linker puts the build id, a hash of the whole program, right after the headers.
CodeCache::CodeCache(std::optional<DiskCache> disk, const std::string& compiler_path) : disk_(std::move(disk)) {
  const File compiler = open_for_reading(compiler_path);
  std::array<uint8_t, 2048> start{};
  if (!compiler || fread(start.data(), start.size(), 1, compiler.get()) != 1) disk_.reset();
  build_ = DiskCache::key_of({start});
}

DiskCache::Key CodeCache::key_of(const ir::CompileRequest& request) const {
  return DiskCache::key_of({bytes_of(build_), bytes_of(request.header), request.bytes});
}

// A file holds the code, and then the header.
std::optional<ir::CompileResult> CodeCache::load(const ir::CompileRequest& request) const {
  std::optional<std::vector<uint8_t>> bytes = disk_ ? disk_->load(key_of(request)) : std::nullopt;
  ir::CompileResult result;
  if (!bytes || bytes->size() <= sizeof result.header) return std::nullopt;
  const size_t code_size = bytes->size() - sizeof result.header;
  std::memcpy(&result.header, bytes->data() + code_size, sizeof result.header);
  result.bytes = std::move(*bytes);
  result.bytes.resize(code_size);
  return result;
}

void CodeCache::store(const ir::CompileRequest& request, const ir::CompileResult& result) const {
  if (!disk_) return;
  std::vector<uint8_t> bytes = result.bytes;
  const std::span<const uint8_t> header = bytes_of(result.header);
  bytes.insert(bytes.end(), header.begin(), header.end());
  disk_->store(key_of(request), bytes);
}

}  // namespace tessera::exec
