#include "render/geometry/feedback.h"

#include <algorithm>
#include <cstring>

#include "base/task_pool.h"
#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

// Calls visit(buffer, stride) for each buffer that the stream feeds.
template <class Visit>
void for_each_buffer(const DrawItem& draw, uint32_t stream, Visit visit) {
  const ir::FeedbackInterface& interface = draw.pipeline->layout->program->feedback;
  for (uint32_t buffer = 0; buffer < ir::max_feedback_buffers; ++buffer) {
    if (interface.strides[buffer] != 0 && interface.streams[buffer] == stream)
      visit(buffer, size_t{interface.strides[buffer]});
  }
}

// Gives the capture its place, and cuts it to the primitives that there is room for in every buffer.
void reserve_room(Capture& capture) {
  const FeedbackDestination& destination = *capture.draw->feedback;
  uint64_t& written = destination.target->vertices_written[capture.stream];
  const uint32_t wanted = capture.primitive_count;
  capture.first_vertex = written;
  for_each_buffer(*capture.draw, capture.stream, [&](uint32_t buffer, size_t stride) {
    const uint64_t capacity = destination.buffers[buffer].size() / stride;
    const uint64_t room = capacity - std::min(capacity, written);
    capture.primitive_count =
        static_cast<uint32_t>(std::min<uint64_t>(capture.primitive_count, room / capture.corners));
  });
  written += uint64_t{capture.primitive_count} * capture.corners;
  const Pipeline& pipeline = *capture.draw->pipeline;
  pipeline.count(of_stream(Counter::primitives_written, capture.stream), capture.primitive_count);
  pipeline.count(of_stream(Counter::primitives_dropped, capture.stream), wanted - capture.primitive_count);
  pipeline.count(Counter::all_primitives_dropped, wanted - capture.primitive_count);
}

void copy_out(const Capture& capture) {
  if (capture.primitive_count == 0) return;
  for_each_buffer(*capture.draw, capture.stream, [&](uint32_t buffer, size_t stride) {
    const std::vector<kernels::CapturedRun>& runs = capture.draw->pipeline->layout->captured_runs[buffer];
    std::byte* const to = &capture.draw->feedback->buffers[buffer][capture.first_vertex * stride];
    const size_t size = stride * capture.primitive_count * capture.corners;
    size_t captured_bytes = 0;
    for (const kernels::CapturedRun& run : runs) captured_bytes += 4 * size_t{run.word_count};
    if (captured_bytes == stride) return void(std::memcpy(to, capture.bytes[buffer], size));
    // Skipped components keep what the buffer held.
    for (const kernels::CapturedRun& run : runs) {
      for (size_t at = run.offset; at < size; at += stride) {
        std::memcpy(to + at, capture.bytes[buffer] + at, 4 * size_t{run.word_count});
      }
    }
  });
}

template <size_t size>
void gather(const std::byte* from, size_t from_stride, std::span<const uint32_t> vertices, std::byte* to,
            size_t to_stride) {
  for (const uint32_t vertex : vertices) {
    std::memcpy(to, from + vertex * from_stride, size);
    to += to_stride;
  }
}

}  // namespace

bool captures_stream(const DrawItem& draw, uint32_t stream) {
  bool has_buffer = false;
  if (draw.feedback) for_each_buffer(draw, stream, [&](uint32_t, size_t) { has_buffer = true; });
  return has_buffer;
}

Capture capture(const DrawItem& draw, const Mesh& mesh, uint32_t stream, uint64_t order, Arena& arena) {
  Capture result{order, &draw, stream, mesh.primitive_count, corner_count(mesh.kind)};
  const std::span vertices(mesh.corners, size_t{mesh.primitive_count} * result.corners);
  for_each_buffer(draw, stream, [&](uint32_t buffer, size_t stride) {
    std::byte* const bytes = arena.allocate(vertices.size() * stride);
    result.bytes[buffer] = bytes;
    for (const kernels::CapturedRun& run : draw.pipeline->layout->captured_runs[buffer]) {
      static constexpr std::array gathers = {gather<4>, gather<8>, gather<12>, gather<16>};
      static constexpr std::array<std::byte, 4> zero{};
      const std::byte* from = run.first_word ? mesh.records + 4 * size_t{*run.first_word} : zero.data();
      gathers[run.word_count - 1](from, run.first_word ? mesh.stride : 0, vertices, bytes + run.offset, stride);
    }
  });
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
