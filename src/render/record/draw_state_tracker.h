#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "render/kernel_sets.h"
#include "render/pass_items.h"
#include "render/pipeline.h"
#include "render/record/open_pass.h"
#include "render/texture_view.h"

namespace tessera::render {

// The state that a recorder has been given, and its latest copy in the open pass. Only what has changed is copied
// again, so draws share the rest.
class DrawStateTracker {
 public:
  enum Part : uint32_t {
    pipeline = 1 << 0,
    attributes = 1 << 1,
    uniforms = 1 << 2,
    textures = 1 << 3,
    feedback = 1 << 4,
    kernel_sets = 1 << 5,
    everything = ~0U,
  };

  struct BoundTexture {
    TextureView view;
    kernels::SamplerState sampler;
    const kernels::TextureDescriptor* descriptor = nullptr;  // In the open pass; null if not there yet.
  };

  void touch(uint32_t parts) { changed_ |= parts; }
  const DrawBindings& capture(OpenPass& pass);

  // After a capture, each draw must say which vertices it reads from streamed buffers, if it has any.
  bool has_streamed_attributes() const { return streamed_attributes_ != 0; }
  void use_streamed_vertices(OpenPass& pass, uint32_t lowest, uint32_t highest) const;

  // Whoever changes one of these touches its part.
  FixedState fixed;
  Ref<ProgramKernels> program;
  std::array<VertexAttribute, ir::max_vertex_attributes> vertex_attributes;
  std::span<const std::byte> default_uniforms;
  std::array<BufferRange, ir::max_uniform_buffers> uniform_buffers;
  std::array<BoundTexture, ir::max_sampler_slots> bound_textures;
  std::array<BufferRange, 128> storage_buffers;
  std::array<TextureView, 128> images;
  PatchState patch_state;
  Ref<FeedbackTarget> feedback_target;

 private:
  Pipeline* derive_pipeline(OpenPass& pass, Arena& arena, bool bets_on_opaque);
  void capture_pipeline(OpenPass& pass, Arena& arena);
  void capture_attributes(OpenPass& pass, Arena& arena);
  void capture_uniforms(OpenPass& pass, Arena& arena);
  void capture_textures(OpenPass& pass, Arena& arena);
  void capture_feedback(OpenPass& pass, Arena& arena);
  void capture_kernel_sets(OpenPass& pass);

  uint32_t changed_ = everything;
  uint64_t generation_ = 0;
  uint32_t buffer_renames_ = 0;
  uint32_t streamed_attributes_ = 0;
  DrawBindings bindings_;
  kernels::AttributeKeys attribute_keys_{};
  std::array<kernels::SamplerKey, ir::max_sampler_slots> sampler_keys_{};
  std::array<Ref<MergeKernels>, ir::max_color_outputs> merge_kernels_;
};

}  // namespace tessera::render
