#include "render/record/spare_storage.h"

#include <algorithm>
#include <utility>

namespace tessera::render {
namespace {

constexpr size_t least_size = 4 << 10;  // Anything smaller is made sooner than it is found.
constexpr size_t most_spares = 64;
constexpr size_t most_bytes = size_t{16} << 20;

}  // namespace

Ref<BufferStorage> SpareStorage::take(size_t size, std::span<const std::byte> contents) {
  Ref<BufferStorage> storage = take_to_fill(size, contents.size());
  std::copy_n(contents.data(), contents.size(), storage->data());
  return storage;
}

Ref<BufferStorage> SpareStorage::take_to_fill(size_t size, size_t length) {
  const auto suits = [&](const Ref<BufferStorage>& spare) {
    return spare->size() == size && spare->reference_count() == 1;
  };
  const auto found = size < least_size ? spares_.end() : std::ranges::find_if(spares_, suits);
  Ref<BufferStorage> storage;
  if (found == spares_.end()) {
    storage = make_ref<BufferStorage>(size);
  } else {
    storage = std::move(*found);
    spares_.erase(found);
    bytes_ -= size;
  }
  if (storage->defined_size > length)
    std::fill_n(storage->data() + length, storage->defined_size - length, std::byte{0});
  storage->defined_size = length;
  storage->is_streamed = false;
  return storage;
}

void SpareStorage::give(Ref<BufferStorage> storage) {
  const size_t size = storage->size();
  if (size < least_size || size > most_bytes) return;
  spares_.push_back(std::move(storage));
  for (bytes_ += size; bytes_ > most_bytes || spares_.size() > most_spares; spares_.pop_front())
    bytes_ -= spares_.front()->size();
}

}  // namespace tessera::render
