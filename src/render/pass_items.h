#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/shader_resources.h"
#include "render/draw_state.h"
#include "render/framebuffer.h"

// What a render pass is a list of. Everything here lives in the pass's arena, and only its last item may still change.
namespace tessera::kernels {
struct AttributeSource;
}

namespace tessera::render {

class ComputeKernel;
class FragmentKernels;
class GeometryKernels;
struct Pipeline;

struct FeedbackDestination {
  FeedbackTarget* target;
  std::array<std::span<std::byte>, ir::max_feedback_buffers> buffers;
};

// Everything that a draw reads, besides its own arguments.
struct DrawBindings {
  const Pipeline* pipeline = nullptr;
  const Pipeline* const* viewport_pipelines = nullptr;  // One for each viewport, if the program chooses among them.
  const GeometryKernels* geometry_kernels = nullptr;
  const FragmentKernels* fragment_kernels = nullptr;
  const kernels::AttributeSource* attributes = nullptr;
  const FeedbackDestination* feedback = nullptr;  // Null if nothing is captured.
  kernels::ShaderResources resources{};

  bool operator==(const DrawBindings&) const = default;
};

struct DrawItem : DrawBindings {
  const std::byte* indices = nullptr;
  uint32_t count = 0;
  uint32_t instance_count = 0;
  uint32_t base_instance = 0;
  uint32_t draw_id = 0;
  uint32_t base_vertex = 0;  // Added to each index; with no indices, the first vertex.
  uint32_t restart_index = 0;
  Topology topology = Topology::triangles;
  uint8_t index_size = 0;
  bool restarts = false;
};

struct DispatchItem : Dispatch {
  const ComputeKernel* kernel = nullptr;
  kernels::ShaderResources resources{};
};

// A framebuffer's attachments in one numbering: the colours, then these.
constexpr uint32_t depth_attachment = ir::max_color_outputs;
constexpr uint32_t stencil_attachment = depth_attachment + 1;
constexpr uint32_t attachment_count = stencil_attachment + 1;

inline const Attachment& attachment_at(const Framebuffer& framebuffer, uint32_t index) {
  if (index == depth_attachment) return framebuffer.depth;
  return index == stencil_attachment ? framebuffer.stencil : framebuffer.colors[index];
}

struct AttachmentClear {
  PackedTexel value{};
  PackedTexel kept_bits{};  // Those that the write mask protects.
};

struct ClearItem {
  Rect area;                 // Within the framebuffer.
  uint32_t attachments = 0;  // A bit for each that is cleared.
  std::array<AttachmentClear, attachment_count> clears;
};

// Exactly one of the two is set.
struct PassItem {
  const DrawItem* draw = nullptr;
  const ClearItem* clear = nullptr;
};

}  // namespace tessera::render
