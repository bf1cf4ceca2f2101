// Changes to buffers. A change to storage that recorded work still needs goes to new storage, or into the queue.
#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <shared_mutex>

#include "render/record/recorder_state.h"

namespace tessera::render {
namespace {

// Copying this much of a buffer costs less than ending a pass.
constexpr size_t max_copied_for_rename = 32 << 10;

class CopyBytes final : public Command {
 public:
  CopyBytes(BufferStorage& to, size_t to_offset, BufferStorage& from, size_t from_offset, size_t size)
      : to_(to.data() + to_offset), from_(from.data() + from_offset), size_(size) {
    use(&to, Access::write);
    use(&from, Access::read);
    cost = size / 64;
  }
  void execute() override { std::memmove(to_, from_, size_); }

 private:
  std::byte* to_;
  const std::byte* from_;
  size_t size_;
};

class FillBytes final : public Command {
 public:
  FillBytes(BufferStorage& to, size_t offset, size_t size, std::span<const std::byte> pattern)
      : bytes_(to.data() + offset, size), pattern_size_(pattern.size()) {
    std::ranges::copy(pattern, pattern_.begin());
    use(&to, Access::write);
    cost = size / 64;
  }

  void execute() override {
    constexpr size_t cached_size = 16 << 10;
    std::memcpy(bytes_.data(), pattern_.data(), pattern_size_);
    // What is done is the source for the rest. It doubles for as long as it fits the cache.
    for (size_t done = pattern_size_, source = done; done < bytes_.size();
         source = source < cached_size ? done : source) {
      const size_t size = std::min(source, bytes_.size() - done);
      std::memcpy(bytes_.data() + done, bytes_.data(), size);
      done += size;
    }
  }

 private:
  std::span<std::byte> bytes_;
  std::array<std::byte, 16> pattern_{};
  size_t pattern_size_;
};

void store(BufferStorage& storage, size_t offset, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, storage.data() + offset);
  storage.defined_size = std::max(storage.defined_size, offset + bytes.size());
}

}  // namespace

Ref<BufferStorage> Recorder::hold_storage(const Buffer& buffer) const {
  const std::shared_lock lock(device().buffer_storage_mutex);
  return buffer.storage_;
}

// The caller holds the device's lock.
void Recorder::replace_storage(Buffer& buffer, Ref<BufferStorage> storage) {
  buffer.size_ = storage->size();
  const Ref<BufferStorage> former = std::exchange(buffer.storage_, std::move(storage));
  ++device().buffer_renames;
  if (state_->pass.conflicts_with(*former, Access::write)) state_->pass.hold_bytes(former->size());
}

void Recorder::allocate_buffer(Buffer& buffer, size_t size, const void* contents) {
  const std::lock_guard lock(device().buffer_storage_mutex);
  buffer.mapped_ = false;
  if (!contents || size != buffer.size() || is_busy(buffer.storage(), Access::write)) {
    replace_storage(buffer, make_ref<BufferStorage>(size));
  }
  if (contents) store(buffer.storage(), 0, {static_cast<const std::byte*>(contents), size});
}

void Recorder::write_buffer(Buffer& buffer, size_t offset, std::span<const std::byte> bytes) {
  const std::lock_guard lock(device().buffer_storage_mutex);
  BufferStorage& storage = buffer.storage();
  if (!storage.contains(offset, bytes.size())) return;
  const bool is_in_open_pass = state_->pass.conflicts_with(storage, Access::write, {offset, offset + bytes.size()});
  if (offset >= storage.defined_size || (!is_in_open_pass && !Device::is_busy(storage, Access::write))) {
    return store(storage, offset, bytes);
  }

  const bool is_whole = offset == 0 && bytes.size() >= storage.defined_size;
  const bool is_cheap_to_copy = storage.size() <= max_copied_for_rename && !is_busy(storage, Access::read);
  if (!buffer.mapped_ && (is_whole || is_cheap_to_copy)) {
    auto renamed = make_ref<BufferStorage>(storage.size());
    if (!is_whole) store(*renamed, 0, {storage.data(), storage.defined_size});
    store(*renamed, offset, bytes);
    return replace_storage(buffer, std::move(renamed));
  }

  const auto staging = make_ref<BufferStorage>(bytes.size());
  store(*staging, 0, bytes);
  auto copy = std::make_unique<CopyBytes>(storage, offset, *staging, 0, bytes.size());
  copy->held_bytes = bytes.size();
  storage.is_streamed = true;
  if (is_in_open_pass) {
    state_->pass.cut_short(
        "keeps changing a part of a buffer that draws are using, which ends their pass each time; "
        "write to a fresh range, or replace the whole buffer");
  }
  device().submit(std::move(copy));
}

void Recorder::read_buffer(const Buffer& buffer, size_t offset, std::span<std::byte> bytes) {
  const Ref<BufferStorage> storage = hold_storage(buffer);
  wait_until_idle(*storage, Access::read);
  if (storage->contains(offset, bytes.size())) std::copy_n(storage->data() + offset, bytes.size(), bytes.data());
}

void Recorder::copy_buffer(Buffer& to, size_t to_offset, const Buffer& from, size_t from_offset, size_t size) {
  const std::shared_lock lock(device().buffer_storage_mutex);
  if (!to.storage().contains(to_offset, size) || !from.storage().contains(from_offset, size)) return;
  submit(std::make_unique<CopyBytes>(to.storage(), to_offset, from.storage(), from_offset, size));
}

void Recorder::fill_buffer(Buffer& buffer, size_t offset, size_t size, std::span<const std::byte> pattern) {
  const std::shared_lock lock(device().buffer_storage_mutex);
  if (buffer.storage().contains(offset, size))
    submit(std::make_unique<FillBytes>(buffer.storage(), offset, size, pattern));
}

std::byte* Recorder::map_buffer(Buffer& buffer, MapMode mode) {
  buffer.mapped_ = true;
  if (mode == MapMode::discard_all) {
    const std::lock_guard lock(device().buffer_storage_mutex);
    if (is_busy(buffer.storage(), Access::write)) replace_storage(buffer, make_ref<BufferStorage>(buffer.size()));
  }
  const Ref<BufferStorage> storage = hold_storage(buffer);
  if (mode != MapMode::unsynchronized) wait_until_idle(*storage, mode == MapMode::read ? Access::read : Access::write);
  if (mode != MapMode::read) storage->note_write();
  return storage->data();
}

void Recorder::unmap_buffer(Buffer& buffer) { buffer.mapped_ = false; }

}  // namespace tessera::render
