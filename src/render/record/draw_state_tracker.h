#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "render/geometry/indices.h"
#include "render/kernel_sets.h"
#include "render/pass_items.h"
#include "render/pipeline.h"
#include "render/record/open_pass.h"
#include "render/record/resource_tracker.h"

namespace tessera::render {

// The state that a recorder has been given, and its latest copy in the open pass. Only what has changed is copied
// again, so draws share the rest.
class DrawStateTracker {
 public:
  enum Part : uint32_t {
    pipeline = 1 << 0,
    attributes = 1 << 1,
    feedback = 1 << 2,
    kernel_sets = 1 << 3,
    everything = ~0U,
  };

  void touch(uint32_t parts) { changed_ |= parts; }
  const DrawBindings& capture(OpenPass& pass);
  // Opens a pass for it, so none may be open.
  const DispatchItem& capture(OpenPass& pass, const Dispatch& dispatch);

  // After a capture, each draw must say which vertices it reads from streamed buffers, if it has any. It gets the
  // sources of its attributes in return.
  bool has_streamed_attributes() const { return streamed_attributes_ != 0; }
  const kernels::AttributeSource* use_streamed_vertices(OpenPass& pass, IndexRange vertices) const;

  // Whoever changes one of these touches its part.
  FixedState fixed;
  uint32_t used_viewports = 1;
  Ref<ProgramKernels> program;
  std::array<VertexAttribute, ir::max_vertex_attributes> vertex_attributes;
  Ref<FeedbackTarget> feedback_target;

  ResourceTracker resources;

 private:
  void follow_pass(const OpenPass& pass);
  Pipeline* derive_pipeline(OpenPass& pass, const Viewport& viewport, bool bets_on_opaque);
  const Pipeline* derive_with_twin(OpenPass& pass, const Viewport& viewport);
  void capture_pipeline(OpenPass& pass);
  void set_constants(kernels::ShaderResources& to, OpenPass& pass) const;
  void capture_attributes(OpenPass& pass);
  void capture_feedback(OpenPass& pass);
  void capture_kernel_sets(OpenPass& pass);

  uint32_t changed_ = everything;
  uint64_t generation_ = 0;
  uint32_t buffer_renames_ = 0;
  uint32_t streamed_attributes_ = 0;
  DrawBindings bindings_;
  kernels::AttributeKeys attribute_keys_{};
  std::array<Ref<MergeKernels>, ir::max_color_outputs> merge_kernels_;
};

}  // namespace tessera::render
