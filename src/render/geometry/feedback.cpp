#include "render/geometry/feedback.h"

#include <algorithm>
#include <cstring>

#include "base/task_pool.h"
#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

const ir::FeedbackInterface& interface_of(const DrawItem& draw) { return draw.pipeline->layout->program->feedback; }

// Gives the capture its place, and cuts it to the primitives that there is room for in every buffer.
void reserve_room(Capture& capture) {
  const FeedbackDestination& destination = *capture.draw->feedback;
  capture.first_vertex = destination.target->vertices_written[0];
  for (uint32_t buffer = 0; buffer < ir::max_feedback_buffers; ++buffer) {
    const uint32_t stride = interface_of(*capture.draw).strides[buffer];
    if (stride == 0) continue;
    const uint64_t capacity = destination.buffers[buffer].size() / stride;
    const uint64_t room = capacity - std::min(capacity, capture.first_vertex);
    capture.primitive_count =
        static_cast<uint32_t>(std::min<uint64_t>(capture.primitive_count, room / capture.corners));
  }
  destination.target->vertices_written[0] += uint64_t{capture.primitive_count} * capture.corners;
  if (Query* query = capture.draw->pipeline->queries[Counter::primitives_written])
    query->value += capture.primitive_count;
}

void copy_out(const Capture& capture) {
  for (uint32_t buffer = 0; buffer < ir::max_feedback_buffers; ++buffer) {
    const size_t stride = interface_of(*capture.draw).strides[buffer];
    if (stride == 0 || capture.primitive_count == 0) continue;
    std::memcpy(&capture.draw->feedback->buffers[buffer][capture.first_vertex * stride], capture.bytes[buffer],
                stride * capture.primitive_count * capture.corners);
  }
}

}  // namespace

Capture capture(const DrawItem& draw, const Mesh& mesh, uint64_t order, Arena& arena) {
  const ir::FeedbackInterface& interface = interface_of(draw);
  Capture result{order, &draw, mesh.primitive_count, corner_count(mesh.kind)};
  const std::span vertices(mesh.corners, size_t{mesh.primitive_count} * result.corners);
  std::array<std::byte*, ir::max_feedback_buffers> bytes{};
  for (uint32_t buffer = 0; buffer < ir::max_feedback_buffers; ++buffer) {
    result.bytes[buffer] = bytes[buffer] = arena.allocate(vertices.size() * interface.strides[buffer]);
  }
  for (const ir::CapturedWord& captured : interface.words) {
    const std::optional<uint32_t> word = draw.pipeline->layout->raster_inputs.word_of(captured.slot);
    std::byte* to = bytes[captured.buffer] + captured.offset;
    for (const uint32_t vertex : vertices) {
      uint32_t value = 0;
      if (word) std::memcpy(&value, mesh.record(vertex) + sizeof value * *word, sizeof value);
      std::memcpy(to, &value, sizeof value);
      to += interface.strides[captured.buffer];
    }
  }
  return result;
}

void write_captures(std::vector<Capture>& captures) {
  std::ranges::sort(captures, {}, &Capture::order);
  std::ranges::for_each(captures, reserve_room);
  // Only the chunks of one run of feedback are sure not to overlap.
  const bool is_one_run = std::ranges::all_of(captures, [&](const Capture& capture) {
    return capture.draw->feedback->target == captures[0].draw->feedback->target;
  });
  constexpr size_t captures_worth_spreading = 8;
  parallel_for(
      captures.size(), [&](uint32_t index) { copy_out(captures[index]); },
      is_one_run && captures.size() >= captures_worth_spreading);
}

}  // namespace tessera::render
