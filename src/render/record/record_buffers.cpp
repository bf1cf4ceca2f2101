// Changes to buffers. A change to storage that recorded work still needs goes to new storage, or into the queue.
#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <shared_mutex>

#include "base/problems.h"
#include "base/repeat_bytes.h"
#include "render/record/recorder_state.h"

namespace tessera::render {
namespace {

// Copying this much of a buffer costs less than ending a pass.
constexpr size_t max_copied_for_rename = 32 << 10;
// Up to this, a copy or a fill is done sooner than it is queued and handed to another thread.
constexpr size_t max_moved_at_once = 64 << 10;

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

  void execute() override { repeat_bytes(bytes_, std::span(pattern_).first(pattern_size_)); }

 private:
  std::span<std::byte> bytes_;
  std::array<std::byte, 16> pattern_{};
  size_t pattern_size_;
};

void store(BufferStorage& storage, size_t offset, std::span<const std::byte> bytes) {
  std::copy_n(bytes.data(), bytes.size(), storage.data() + offset);
  storage.note_write_up_to(offset + bytes.size());
}

// Whether the calling thread may write the bytes now.
bool is_free(const OpenPass& pass, const BufferStorage& storage, ByteRange bytes) {
  return bytes.begin >= storage.defined_size ||
         (!pass.conflicts_with(storage, Access::write, bytes) && !Device::is_busy(storage, Access::write));
}

// Lets a write come after the draws that use the bytes. Later draws will say which vertices they read.
void end_pass_before_write(OpenPass& pass, BufferStorage& storage, ByteRange bytes) {
  storage.is_streamed = true;
  if (!pass.conflicts_with(storage, Access::write, bytes)) return;
  pass.cut_short(
      "keeps changing a part of a buffer that draws are using, which ends their pass each time; "
      "write to a fresh range, or replace the whole buffer");
}

}  // namespace

Ref<BufferStorage> Recorder::hold_storage(const Buffer& buffer) const {
  const std::shared_lock lock(device().buffer_storage_mutex);
  return buffer.storage_;
}

// The caller holds the device's lock.
void Recorder::replace_storage(Buffer& buffer, Ref<BufferStorage> storage) {
  buffer.size_ = storage->size();
  Ref<BufferStorage> former = std::exchange(buffer.storage_, std::move(storage));
  ++device().buffer_renames;
  if (state_->pass.conflicts_with(*former, Access::write)) state_->pass.hold_bytes(former->size());
  if (former->size() == buffer.size()) state_->spare_storage.give(std::move(former));
}

// Call before writing bytes. Unless the storage is streamed, the pass counts all of them as used, so that only a write
// at the start is sure to replace what it draws.
void Recorder::note_rewrite(Buffer& buffer, const BufferStorage& storage, size_t offset, size_t size) {
  if (size > Buffer::max_rewritten_bytes) {
    buffer.is_rewritten_.store(false, std::memory_order_relaxed);
  } else if (!buffer.is_rewritten() && (offset == 0 || storage.is_streamed) &&
             state_->pass.conflicts_with(storage, Access::write, {offset, offset + size})) {
    buffer.is_rewritten_.store(true, std::memory_order_relaxed);
  }
}

void Recorder::allocate_buffer(Buffer& buffer, size_t size, const void* contents) {
  const std::lock_guard lock(device().buffer_storage_mutex);
  const std::span bytes(static_cast<const std::byte*>(contents), contents ? size : 0);
  buffer.mapped_ = false;
  buffer.is_rewritten_.store(false, std::memory_order_relaxed);
  if (contents && size == buffer.size() && !is_busy(buffer.storage(), Access::write))
    return store(buffer.storage(), 0, bytes);
  replace_storage(buffer, state_->spare_storage.take(size, bytes));
}

void Recorder::write_buffer(Buffer& buffer, size_t offset, std::span<const std::byte> bytes) {
  const std::lock_guard lock(device().buffer_storage_mutex);
  BufferStorage& storage = buffer.storage();
  const ByteRange range{offset, offset + bytes.size()};
  if (!storage.contains(offset, bytes.size())) return;
  note_rewrite(buffer, storage, offset, bytes.size());
  if (is_free(state_->pass, storage, range)) return store(storage, offset, bytes);

  if (!buffer.mapped_ && offset == 0 && bytes.size() >= storage.defined_size) {
    return replace_storage(buffer, state_->spare_storage.take(storage.size(), bytes));
  }
  if (!buffer.mapped_ && storage.size() <= max_copied_for_rename && !is_busy(storage, Access::read)) {
    Ref<BufferStorage> renamed = state_->spare_storage.take(storage.size(), {storage.data(), storage.defined_size});
    store(*renamed, offset, bytes);
    return replace_storage(buffer, std::move(renamed));
  }

  const auto staging = make_ref<BufferStorage>(bytes.size());
  store(*staging, 0, bytes);
  auto copy = std::make_unique<CopyBytes>(storage, offset, *staging, 0, bytes.size());
  copy->held_bytes = bytes.size();
  end_pass_before_write(state_->pass, storage, range);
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
  const ByteRange range{to_offset, to_offset + size};
  if (size <= max_moved_at_once && !is_busy(from.storage(), Access::read) &&
      is_free(state_->pass, to.storage(), range)) {
    // The two ranges never overlap.
    return store(to.storage(), to_offset, {from.storage().data() + from_offset, size});
  }
  if (state_->pass.conflicts_with(from.storage(), Access::read)) state_->pass.close();
  end_pass_before_write(state_->pass, to.storage(), range);
  device().submit(std::make_unique<CopyBytes>(to.storage(), to_offset, from.storage(), from_offset, size));
}

void Recorder::fill_buffer(Buffer& buffer, size_t offset, size_t size, std::span<const std::byte> pattern) {
  const std::shared_lock lock(device().buffer_storage_mutex);
  BufferStorage& storage = buffer.storage();
  const ByteRange range{offset, offset + size};
  if (!storage.contains(offset, size)) return;
  if (size <= max_moved_at_once && is_free(state_->pass, storage, range)) {
    storage.note_write_up_to(range.end);
    return repeat_bytes({storage.data() + offset, size}, pattern);
  }
  end_pass_before_write(state_->pass, storage, range);
  device().submit(std::make_unique<FillBytes>(storage, offset, size, pattern));
}

std::byte* Recorder::map_buffer(Buffer& buffer, size_t offset, size_t size, MapMode mode) {
  buffer.mapped_ = true;
  if (mode == MapMode::discard_all) {
    const std::lock_guard lock(device().buffer_storage_mutex);
    if (is_busy(buffer.storage(), Access::write))
      replace_storage(
          buffer, state_->spare_storage.take_to_fill(buffer.size(), offset == 0 ? std::min(size, buffer.size()) : 0));
  }
  const Ref<BufferStorage> storage = hold_storage(buffer);
  const ByteRange range{offset, offset + size};
  if (mode == MapMode::read) {
    wait_until_idle(*storage, Access::read);
    return storage->data() + offset;
  }
  if (mode == MapMode::write) note_rewrite(buffer, *storage, offset, size);
  if (mode != MapMode::unsynchronized && !is_free(state_->pass, *storage, range)) {
    if (reports_problems()) report_stall();
    end_pass_before_write(state_->pass, *storage, range);
    Device::wait_until_idle(*storage, Access::write);
  }
  storage->note_write_up_to(range.end);
  return storage->data() + offset;
}

void Recorder::unmap_buffer(Buffer& buffer) { buffer.mapped_ = false; }

}  // namespace tessera::render
