#include "render/record/resource_tracker.h"

#include <algorithm>
#include <utility>

#include "render/texture_binding.h"

namespace tessera::render {
namespace {

template <class T>
T& slot_in(std::vector<T>& slots, uint32_t slot) {
  if (slot >= slots.size()) slots.resize(slot + 1);
  return slots[slot];
}

// Empty if none of the range lies in its buffer.
ByteRange clip_to_buffer(const BufferRange& range) {
  if (!range.buffer || range.offset >= range.buffer->size()) return {0, 0};
  return {range.offset, range.offset + std::min(range.size, range.buffer->size() - range.offset)};
}

kernels::UniformSource uniform_source(std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(uint32_t)) return {zero_bytes.data(), 0};
  return {bytes.data(), static_cast<uint32_t>(bytes.size() - sizeof(uint32_t))};
}

kernels::StorageSource storage_source(const BufferRange& range, OpenPass& pass, bool is_written) {
  const ByteRange bytes = clip_to_buffer(range);
  // Nothing is ever stored into a source of no size.
  if (bytes.begin == bytes.end) return {const_cast<std::byte*>(zero_bytes.data()), 0};
  BufferStorage& storage = range.buffer->storage();
  if (is_written) {
    pass.store_to(storage, bytes);
  } else {
    pass.use(storage, Access::read, bytes);
  }
  return {storage.data() + bytes.begin, static_cast<uint32_t>(bytes.end - bytes.begin)};
}

void use_texels(const TextureBinding& binding, OpenPass& pass, bool is_written) {
  if (is_written) {
    if (binding.image) pass.store_to_image(*binding.image);
    if (binding.storage) pass.store_to(*binding.storage);
  } else {
    if (binding.image) pass.sample(*binding.image);
    if (binding.storage) pass.use(*binding.storage, Access::read);
  }
}

}  // namespace

std::span<std::byte> use_range(const BufferRange& range, OpenPass& pass, Access access) {
  const ByteRange bytes = clip_to_buffer(range);
  if (bytes.begin == bytes.end) return {};
  pass.use(range.buffer->storage(), access, bytes);
  return {range.buffer->storage().data() + bytes.begin, bytes.end - bytes.begin};
}

void ResourceTracker::set_default_uniforms(std::span<const std::byte> values) {
  default_uniforms_ = values;
  changed_ |= uniforms;
}

void ResourceTracker::set_uniform_buffer(uint32_t slot, const BufferRange& range) {
  slot_in(uniform_buffers_, slot) = range;
  changed_ |= uniforms;
}

void ResourceTracker::set_storage_buffer(uint32_t slot, const BufferRange& range) {
  slot_in(storage_buffers_, slot) = range;
  changed_ |= storage;
}

void ResourceTracker::set_texture(uint32_t slot, const TextureView& view, const kernels::SamplerState& sampler) {
  BoundTexture& texture = slot_in(textures_, slot);
  if (texture.view == view && texture.sampler == sampler) return;
  texture.view = view;
  texture.sampler = sampler;
  texture.descriptor = nullptr;
  changed_ |= textures;
}

void ResourceTracker::set_image(uint32_t slot, const TextureView& view) {
  if (slot_in(images_, slot) == view) return;
  images_[slot] = view;
  changed_ |= textures;
}

void ResourceTracker::invalidate(bool is_new_pass) {
  changed_ = everything;
  for (BoundTexture& texture : textures_) {
    if (is_new_pass || texture.view.buffer.buffer) texture.descriptor = nullptr;
  }
}

bool ResourceTracker::capture(const kernels::ProgramLayout& layout, OpenPass& pass,
                              kernels::ShaderResources& resources) {
  if (changed_ & uniforms) resources.uniforms = capture_uniforms(layout.program->uniform_buffer_count, pass);
  if (changed_ & storage) resources.storage_buffers = capture_storage(layout, pass);
  const bool has_new_keys = (changed_ & textures) != 0 && capture_textures(layout, pass, resources);
  changed_ = 0;
  return has_new_keys;
}

const kernels::UniformSource* ResourceTracker::capture_uniforms(uint32_t count, OpenPass& pass) {
  auto* sources = pass.arena().allocate_array<kernels::UniformSource>(count);
  const std::span values(pass.arena().allocate(default_uniforms_.size()), default_uniforms_.size());
  std::ranges::copy(default_uniforms_, values.begin());
  sources[0] = uniform_source(values);
  for (uint32_t slot = 1; slot < count; ++slot) {
    sources[slot] = uniform_source(use_range(slot_in(uniform_buffers_, slot), pass, Access::read));
  }
  return sources;
}

const kernels::StorageSource* ResourceTracker::capture_storage(const kernels::ProgramLayout& layout, OpenPass& pass) {
  const uint32_t count = layout.program->storage_buffer_count;
  auto* sources = pass.arena().allocate_array<kernels::StorageSource>(count);
  for (uint32_t slot = 0; slot < count; ++slot) {
    sources[slot] = storage_source(slot_in(storage_buffers_, slot), pass, layout.written_storage_buffers[slot]);
  }
  return sources;
}

bool ResourceTracker::capture_textures(const kernels::ProgramLayout& layout, OpenPass& pass,
                                       kernels::ShaderResources& resources) {
  auto** descriptors = pass.arena().allocate_array<const kernels::TextureDescriptor*>(layout.texture_count());
  keys_.resize(layout.texture_count());
  bool has_new_keys = false;
  const auto enter = [&](uint32_t entry, const kernels::SamplerKey& key, const kernels::TextureDescriptor* descriptor) {
    has_new_keys |= std::exchange(keys_[entry], key) != key;
    descriptors[entry] = descriptor;
  };
  for (uint32_t slot = 0; slot < layout.program->sampler_count; ++slot) {
    BoundTexture& texture = slot_in(textures_, slot);
    if (!texture.descriptor) {
      const TextureBinding binding = bind_texture(texture.view, texture.sampler);
      use_texels(binding, pass, false);
      texture.key = binding.key;
      texture.descriptor = pass.arena().copy(binding.descriptor);
    }
    enter(slot, texture.key, texture.descriptor);
  }
  for (uint32_t slot = 0; slot < layout.program->image_count; ++slot) {
    const TextureBinding binding = bind_storage_image(slot_in(images_, slot));
    use_texels(binding, pass, layout.written_images[slot]);
    enter(layout.entry_of_image(slot), binding.key, pass.arena().copy(binding.descriptor));
  }
  resources.textures = descriptors;
  return has_new_keys;
}

}  // namespace tessera::render
