#include "render/record/draw_state_tracker.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/arithmetic.h"
#include "render/texture_binding.h"

namespace tessera::render {
namespace {

using kernels::AttributeRate;

// Stands in for a buffer that is missing, or too small to hold one element.
alignas(16) constexpr std::array<std::byte, 32> zeros{};

std::span<std::byte> bytes_of(const BufferRange& range, OpenPass& pass, Access access) {
  if (!range.buffer || range.offset >= range.buffer->size()) return {};
  BufferStorage& storage = range.buffer->storage();
  const size_t size = std::min(range.size, storage.size() - range.offset);
  pass.use(storage, access, {range.offset, range.offset + size});
  return {storage.data() + range.offset, size};
}

AttributeRate rate_of(const VertexAttribute& attribute) {
  if (attribute.divisor == 0) return AttributeRate::per_vertex;
  return attribute.divisor == 1 ? AttributeRate::per_instance : AttributeRate::per_several_instances;
}

kernels::AttributeSource array_source(const VertexAttribute& attribute, OpenPass& pass, ByteRange bytes) {
  BufferStorage& storage = attribute.buffer->storage();
  const size_t element_bytes = attribute.format.bytes();
  if (attribute.offset > storage.size() || storage.size() - attribute.offset < element_bytes) {
    return {zeros.data(), 0, 0, attribute.divisor};
  }
  pass.use(storage, Access::read, bytes);
  const auto room = static_cast<uint32_t>(storage.size() - attribute.offset - element_bytes);
  return {storage.data() + attribute.offset, attribute.stride, attribute.stride == 0 ? 0 : room / attribute.stride,
          attribute.divisor, attribute.first_element};
}

kernels::UniformSource uniform_source(std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(uint32_t)) return {zeros.data(), 0};
  return {bytes.data(), static_cast<uint32_t>(bytes.size() - sizeof(uint32_t))};
}

}  // namespace

const DrawBindings& DrawStateTracker::capture(OpenPass& pass) {
  Arena& arena = pass.open(fixed.framebuffer).arena;
  const uint32_t renames = pass.device().buffer_renames.load(std::memory_order_relaxed);
  if (generation_ != pass.generation() || buffer_renames_ != renames) {
    const bool is_new_pass = generation_ != pass.generation();
    changed_ |= is_new_pass ? everything : attributes | uniforms | textures | feedback;
    for (BoundTexture& texture : bound_textures) {
      if (texture.descriptor && (is_new_pass || texture.view.buffer.buffer)) texture.descriptor = nullptr;
    }
    generation_ = pass.generation();
    buffer_renames_ = renames;
  }
  if (changed_ & pipeline) capture_pipeline(pass, arena);
  if (changed_ & attributes) capture_attributes(pass, arena);
  if (changed_ & uniforms) capture_uniforms(pass, arena);
  if (changed_ & textures) capture_textures(pass, arena);
  if (changed_ & feedback) capture_feedback(pass, arena);
  if (changed_ & kernel_sets) capture_kernel_sets(pass);
  changed_ = 0;
  return bindings_;
}

Pipeline* DrawStateTracker::derive_pipeline(OpenPass& pass, Arena& arena, bool bets_on_opaque) {
  auto* derived = new (arena.allocate(sizeof(Pipeline))) Pipeline(fixed, program->layout(), bets_on_opaque);
  for (ColorTarget& target : std::span(derived->targets).first(derived->target_count)) {
    Ref<MergeKernels>& kernels = merge_kernels_[target.attachment];
    if (!kernels || kernels->key() != target.key) kernels = MergeKernels::find(target.key);
    pass.keep_alive(*kernels);
    target.kernels = kernels.get();
  }
  return derived;
}

void DrawStateTracker::capture_pipeline(OpenPass& pass, Arena& arena) {
  Pipeline* derived = derive_pipeline(pass, arena, false);
  if (derived->is_worth_a_bet) {
    const Pipeline* twin = derive_pipeline(pass, arena, true);
    if (twin->keeps_nearest_by != Comparison::never) derived->opaque_twin = twin;
  }
  for (Query* query : derived->queries) {
    if (query) pass.use(*query, Access::write);
  }
  if (fixed.log) pass.use(*fixed.log, Access::write);
  bindings_.pipeline = derived;
  bindings_.resources.time_limit = &pass.device().time_limit;
  bindings_.resources.depth_near = fixed.viewports[0].near;
  bindings_.resources.depth_far = fixed.viewports[0].far;
}

void DrawStateTracker::capture_attributes(OpenPass& pass, Arena& arena) {
  const uint32_t locations = program->layout().attributes;
  auto* source = arena.allocate_array<kernels::AttributeSource>(std::popcount(locations));
  bindings_.attributes = source;
  streamed_attributes_ = 0;
  for_each_bit(locations, [&](unsigned location) {
    const VertexAttribute& attribute = vertex_attributes[location];
    kernels::AttributeKey key;
    if (attribute.buffer) {
      key = {rate_of(attribute), attribute.format};
      const bool is_streamed = attribute.divisor == 0 && attribute.buffer->storage().is_streamed;
      streamed_attributes_ |= uint32_t{is_streamed} << location;
      *source++ = array_source(attribute, pass, is_streamed ? no_bytes : ByteRange{});
    } else {
      *source++ = {.data = reinterpret_cast<const std::byte*>(arena.copy(attribute.constant))};
    }
    if (std::exchange(attribute_keys_[location], key) != key) changed_ |= kernel_sets;
  });
}

void DrawStateTracker::use_streamed_vertices(OpenPass& pass, uint32_t lowest, uint32_t highest) const {
  for_each_bit(streamed_attributes_, [&](unsigned location) {
    const VertexAttribute& attribute = vertex_attributes[location];
    BufferStorage& storage = attribute.buffer->storage();
    const ByteRange bytes{attribute.offset + size_t{lowest} * attribute.stride,
                          attribute.offset + size_t{highest} * attribute.stride + attribute.format.bytes()};
    // A fetch past the end reads the last element instead, wherever that is.
    pass.use(storage, Access::read, bytes.end <= storage.size() ? bytes : ByteRange{});
  });
}

void DrawStateTracker::capture_uniforms(OpenPass& pass, Arena& arena) {
  const uint32_t count = program->layout().program->uniform_buffer_count;
  auto* sources = arena.allocate_array<kernels::UniformSource>(count);
  const std::span values(arena.allocate(default_uniforms.size()), default_uniforms.size());
  std::ranges::copy(default_uniforms, values.begin());
  sources[0] = uniform_source(values);
  for (uint32_t slot = 1; slot < count; ++slot)
    sources[slot] = uniform_source(bytes_of(uniform_buffers[slot], pass, Access::read));
  bindings_.resources.uniforms = sources;
}

void DrawStateTracker::capture_textures(OpenPass& pass, Arena& arena) {
  const uint32_t count = program->layout().program->sampler_count;
  auto** descriptors = arena.allocate_array<const kernels::TextureDescriptor*>(count);
  for (uint32_t slot = 0; slot < count; ++slot) {
    BoundTexture& texture = bound_textures[slot];
    if (!texture.descriptor) {
      const TextureBinding binding = bind_texture(texture.view, texture.sampler);
      if (binding.image) pass.sample(*binding.image);
      if (binding.storage) pass.use(*binding.storage, Access::read);
      if (std::exchange(sampler_keys_[slot], binding.key) != binding.key) changed_ |= kernel_sets;
      texture.descriptor = arena.copy(binding.descriptor);
    }
    descriptors[slot] = texture.descriptor;
  }
  bindings_.resources.textures = descriptors;
}

void DrawStateTracker::capture_feedback(OpenPass& pass, Arena& arena) {
  bindings_.feedback = nullptr;
  if (!feedback_target || !program->layout().captures_vertices()) return;
  pass.use(*feedback_target, Access::write);
  FeedbackDestination destination{feedback_target.get()};
  for (uint32_t index = 0; index < ir::max_feedback_buffers; ++index) {
    if (program->layout().program->feedback.strides[index] == 0) continue;
    destination.buffers[index] = bytes_of(feedback_target->buffers[index], pass, Access::write);
  }
  bindings_.feedback = arena.copy(destination);
}

void DrawStateTracker::capture_kernel_sets(OpenPass& pass) {
  const auto samplers = std::span(sampler_keys_).first(program->layout().program->sampler_count);
  const Ref<GeometryKernels> geometry = program->find_geometry(attribute_keys_, samplers);
  const Ref<FragmentKernels> fragment = program->find_fragment(samplers);
  pass.keep_alive(*geometry);
  pass.keep_alive(*fragment);
  bindings_.geometry_kernels = geometry.get();
  bindings_.fragment_kernels = fragment.get();
}

}  // namespace tessera::render
