#include "render/record/draw_state_tracker.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/arithmetic.h"
#include "render/compute.h"

namespace tessera::render {
namespace {

using kernels::AttributeRate;

AttributeRate rate_of(const VertexAttribute& attribute) {
  if (attribute.divisor == 0) return AttributeRate::per_vertex;
  return attribute.divisor == 1 ? AttributeRate::per_instance : AttributeRate::per_several_instances;
}

kernels::AttributeSource array_source(const VertexAttribute& attribute) {
  BufferStorage& storage = attribute.buffer->storage();
  const size_t element_bytes = attribute.format.bytes();
  if (attribute.offset > storage.size() || storage.size() - attribute.offset < element_bytes) {
    return {zero_bytes.data(), 0, 0, attribute.divisor};
  }
  const auto room = static_cast<uint32_t>(storage.size() - attribute.offset - element_bytes);
  return {storage.data() + attribute.offset, attribute.stride, attribute.stride == 0 ? 0 : room / attribute.stride,
          attribute.divisor, attribute.first_element};
}

// `bytes` hold the `elements`.
kernels::AttributeSource copied_source(const VertexAttribute& attribute, ByteRange bytes, IndexRange elements,
                                       Arena& arena) {
  const size_t size = bytes.end - bytes.begin;
  std::byte* copy = arena.allocate(size + zero_bytes.size());  // Kernels may load that much of any element.
  std::memcpy(copy, attribute.buffer->storage().data() + bytes.begin, size);
  return {copy, attribute.stride, elements.highest - elements.lowest, 0, elements.lowest};
}

bool is_worth_copying(const Buffer& buffer, ByteRange bytes, const OpenPass& pass) {
  return buffer.is_rewritten() && bytes.end - bytes.begin <= Buffer::max_rewritten_bytes &&
         !pass.conflicts_with(buffer.storage(), Access::read) && !Device::is_busy(buffer.storage(), Access::read);
}

}  // namespace

void DrawStateTracker::follow_pass(const OpenPass& pass) {
  const uint32_t renames = pass.device().buffer_renames.load(std::memory_order_relaxed);
  const bool is_new_pass = generation_ != pass.generation();
  if (!is_new_pass && buffer_renames_ == renames) return;
  changed_ |= is_new_pass ? everything : attributes | feedback;
  resources.invalidate(is_new_pass);
  generation_ = pass.generation();
  buffer_renames_ = renames;
}

const DrawBindings& DrawStateTracker::capture(OpenPass& pass) {
  pass.open(fixed.framebuffer);
  follow_pass(pass);
  if (changed_ & pipeline) capture_pipeline(pass);
  if (changed_ & attributes) capture_attributes(pass);
  if (resources.capture(program->layout(), pass, bindings_.resources)) changed_ |= kernel_sets;
  if (changed_ & feedback) capture_feedback(pass);
  if (changed_ & kernel_sets) capture_kernel_sets(pass);
  changed_ = 0;
  return bindings_;
}

const DispatchItem& DrawStateTracker::capture(OpenPass& pass, const Dispatch& dispatch) {
  pass.open({});
  follow_pass(pass);
  DispatchItem& item = *pass.arena().copy(DispatchItem{dispatch});
  resources.capture(program->layout(), pass, item.resources);
  set_constants(item.resources, pass);
  const Ref<ComputeKernel> kernel = program->find_compute(resources.keys(), dispatch.group_size);
  pass.keep_alive(*kernel);
  item.kernel = kernel.get();
  return item;
}

Pipeline* DrawStateTracker::derive_pipeline(OpenPass& pass, const Viewport& viewport, bool bets_on_opaque) {
  auto* derived =
      new (pass.arena().allocate(sizeof(Pipeline))) Pipeline(fixed, program->layout(), viewport, bets_on_opaque);
  for (ColorTarget& target : std::span(derived->targets).first(derived->target_count)) {
    Ref<MergeKernels>& kernels = merge_kernels_[target.attachment];
    if (!kernels || kernels->key() != target.key) kernels = MergeKernels::find(target.key);
    pass.keep_alive(*kernels);
    target.kernels = kernels.get();
  }
  return derived;
}

const Pipeline* DrawStateTracker::derive_with_twin(OpenPass& pass, const Viewport& viewport) {
  Pipeline* derived = derive_pipeline(pass, viewport, false);
  if (derived->is_worth_a_bet) {
    const Pipeline* twin = derive_pipeline(pass, viewport, true);
    if (twin->keeps_nearest_by != Comparison::never) derived->opaque_twin = twin;
  }
  if (derived->is_worth_halving) {
    derived->testing_half = new (pass.arena().allocate(sizeof(Pipeline))) Pipeline(derived->tests_only());
    derived->coloring_half = new (pass.arena().allocate(sizeof(Pipeline))) Pipeline(derived->colors_only());
  }
  return derived;
}

void DrawStateTracker::capture_pipeline(OpenPass& pass) {
  const Pipeline* derived = derive_with_twin(pass, fixed.viewports[0]);
  bindings_.viewport_pipelines = nullptr;
  if (used_viewports > 1 && program->layout().raster_inputs.word_of(ir::vertex_slot::viewport_index)) {
    auto** pipelines = pass.arena().allocate_array<const Pipeline*>(viewport_count);
    std::fill_n(pipelines, viewport_count, derived);
    for (uint32_t index = 1; index < used_viewports; ++index) {
      const bool repeats = fixed.viewports[index] == fixed.viewports[index - 1];
      pipelines[index] = repeats ? pipelines[index - 1] : derive_with_twin(pass, fixed.viewports[index]);
    }
    bindings_.viewport_pipelines = pipelines;
  }
  for (Query* query : derived->queries) {
    if (query) pass.use(*query, Access::write);
  }
  if (fixed.log) pass.use(*fixed.log, Access::write);
  bindings_.pipeline = derived;
  set_constants(bindings_.resources, pass);
}

void DrawStateTracker::set_constants(kernels::ShaderResources& to, OpenPass& pass) const {
  to.time_limit = &pass.device().time_limit;
  to.depth_near = fixed.viewports[0].near;
  to.depth_far = fixed.viewports[0].far;
}

void DrawStateTracker::capture_attributes(OpenPass& pass) {
  const uint32_t locations = program->layout().attributes;
  auto* source = pass.arena().allocate_array<kernels::AttributeSource>(std::popcount(locations));
  bindings_.attributes = source;
  streamed_attributes_ = 0;
  for_each_bit(locations, [&](unsigned location) {
    const VertexAttribute& attribute = vertex_attributes[location];
    kernels::AttributeKey key;
    if (attribute.buffer) {
      key = {rate_of(attribute), attribute.format};
      BufferStorage& storage = attribute.buffer->storage();
      const bool is_streamed = attribute.divisor == 0 && (storage.is_streamed || attribute.buffer->is_rewritten());
      if (!is_streamed) pass.use(storage, Access::read);
      streamed_attributes_ |= uint32_t{is_streamed} << location;
      *source++ = array_source(attribute);
    } else {
      *source++ = {.data = reinterpret_cast<const std::byte*>(
                       pass.arena().copy(std::array{attribute.constant, attribute.upper_constant}))};
    }
    if (std::exchange(attribute_keys_[location], key) != key) changed_ |= kernel_sets;
  });
}

const kernels::AttributeSource* DrawStateTracker::use_streamed_vertices(OpenPass& pass, IndexRange vertices) const {
  const uint32_t locations = program->layout().attributes;
  kernels::AttributeSource* own_sources = nullptr;
  for_each_bit(streamed_attributes_, [&](unsigned location) {
    const VertexAttribute& attribute = vertex_attributes[location];
    BufferStorage& storage = attribute.buffer->storage();
    const ByteRange bytes{attribute.offset + size_t{vertices.lowest} * attribute.stride,
                          attribute.offset + size_t{vertices.highest} * attribute.stride + attribute.format.bytes()};
    // A fetch past the end reads the last element instead, wherever that is.
    if (vertices.lowest > vertices.highest || bytes.end > storage.size()) return pass.use(storage, Access::read);
    if (!is_worth_copying(*attribute.buffer, bytes, pass)) return pass.use(storage, Access::read, bytes);
    if (!own_sources) {
      own_sources = pass.arena().allocate_array<kernels::AttributeSource>(std::popcount(locations));
      std::copy_n(bindings_.attributes, std::popcount(locations), own_sources);
    }
    own_sources[std::popcount(locations & ((1u << location) - 1))] =
        copied_source(attribute, bytes, vertices, pass.arena());
  });
  return own_sources ? own_sources : bindings_.attributes;
}

void DrawStateTracker::capture_feedback(OpenPass& pass) {
  bindings_.feedback = nullptr;
  if (!feedback_target || !program->layout().captures_vertices()) return;
  pass.use(*feedback_target, Access::write);
  FeedbackDestination destination{feedback_target.get()};
  for (uint32_t index = 0; index < ir::max_feedback_buffers; ++index) {
    if (program->layout().program->feedback.strides[index] == 0) continue;
    destination.buffers[index] = use_range(feedback_target->buffers[index], pass, Access::write);
  }
  bindings_.feedback = pass.arena().copy(destination);
}

void DrawStateTracker::capture_kernel_sets(OpenPass& pass) {
  const auto samplers = resources.keys();
  const Ref<GeometryKernels> geometry = program->find_geometry(attribute_keys_, samplers);
  const Ref<FragmentKernels> fragment = program->find_fragment(samplers);
  pass.keep_alive(*geometry);
  pass.keep_alive(*fragment);
  bindings_.geometry_kernels = geometry.get();
  bindings_.fragment_kernels = fragment.get();
}

}  // namespace tessera::render
