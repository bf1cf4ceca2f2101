#include "kernels/stage_environment.h"

#include "base/settings.h"
#include "kernels/image_access.h"
#include "kernels/sampler.h"
#include "kernels/shader_resources.h"

namespace tessera::kernels {

using namespace ir;

namespace {

// The range that is bound to a storage slot. An access that does not lie wholly inside reads zero or is dropped.
struct StorageRange {
  explicit StorageRange(uint32_t buffer) {
    const Pointer source = argument<Pointer>(offsetof(ShaderResources, storage_buffers)) +
                           static_cast<int32_t>(buffer * sizeof(StorageSource));
    data = field<Pointer>(source, offsetof(StorageSource, data));
    size = field<Int>(source, offsetof(StorageSource, size));
  }

  Mask holds(Int offset, size_t word_count) const { return UInt(offset) < UInt(max(size - (4 * word_count - 1), 0)); }

  Pointer data;
  Int size;
};

Pointer descriptor_at(uint32_t index) {
  return field<Pointer>(argument<Pointer>(offsetof(ShaderResources, textures)), index * sizeof(void*));
}

}  // namespace

Sharing sharing_in_pool() { return settings().threads == 1 ? Sharing::this_thread : Sharing::all_threads; }

Value StageEnvironment::load_system_value(SystemValue which) {
  if (which == SystemValue::depth_range_near) return argument<Float>(offsetof(ShaderResources, depth_near));
  if (which == SystemValue::depth_range_far) return argument<Float>(offsetof(ShaderResources, depth_far));
  return UInt(0);
}

Words StageEnvironment::load_uniforms(uint32_t buffer, Int byte_offset, uint32_t word_count) {
  const Pointer source =
      argument<Pointer>(offsetof(ShaderResources, uniforms)) + static_cast<int32_t>(buffer * sizeof(UniformSource));
  // The linker sized the default block, so its constant offsets are in bounds.
  if (buffer != 0 || !constant_bits(byte_offset)) {
    const Int last_word = field<Int>(source, offsetof(UniformSource, last_word));
    const Int last_start = word_count == 1 ? last_word : max(last_word - 4 * (word_count - 1), 0);
    byte_offset = Int(min(UInt(byte_offset), UInt(last_start)));
  }
  return load_record(field<Pointer>(source, offsetof(UniformSource, data)), byte_offset, word_count, Access::invariant);
}

Words StageEnvironment::texture(const TextureRequest& request) {
  constexpr uint32_t lookups_that_may_branch = 2;  // Enough for an image and its mask.
  return sample(keys_[request.sampler], descriptor_at(request.sampler), request,
                lookup_count_++ < lookups_that_may_branch);
}

bool StageEnvironment::minds_level_of_detail(uint32_t sampler) const { return keys_[sampler].minds_level_of_detail(); }

Words StageEnvironment::image(const ImageRequest& request) {
  const uint32_t index = first_image_ + request.image;
  return access_image(keys_[index], descriptor_at(index), request);
}

Words StageEnvironment::read_memory(Memory memory, Int byte_offset, uint32_t word_count) {
  const StorageRange range(memory.slot);
  const Mask is_inside = range.holds(byte_offset, word_count);
  Words words = load_record(range.data, select(is_inside, byte_offset, 0), word_count, Access::clustered);
  for (UInt& word : words) word = select(is_inside, word, 0);
  return words;
}

void StageEnvironment::write_memory(Memory memory, Int byte_offset, std::span<const UInt> words) {
  const StorageRange range(memory.slot);
  store_record(range.data, byte_offset, words, range.holds(byte_offset, words.size()));
}

Value StageEnvironment::memory_atomic(Memory memory, Int byte_offset, const Atomic& operation) {
  const StorageRange range(memory.slot);
  return atomic(range.data, byte_offset & ~3, operation, range.holds(byte_offset, 1), sharing_of(memory.slot));
}

Value StageEnvironment::storage_size(uint32_t buffer) { return StorageRange(buffer).size; }

Mask StageEnvironment::is_abandoned() { return is_overdue(argument<Pointer>(offsetof(ShaderResources, time_limit))); }

}  // namespace tessera::kernels
