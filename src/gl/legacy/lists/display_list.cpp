#include "gl/legacy/lists/display_list.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/arithmetic.h"
#include "base/scoped_value.h"
#include "gl/buffer/buffer_state.h"
#include "gl/context.h"
#include "gl/debug/debug_state.h"
#include "gl/draw/prepare_draw.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/legacy/immediate/vertex_batch.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

void run(Context& context, const AttributeStep& step) {
  set_generic_attribute(context, step.location, std::bit_cast<AttributeVector>(step.value), step.type);
}
void run(Context& context, const BeginStep& step) { begin_primitive(context, step.mode); }
void run(Context& context, const EndStep&) { end_primitive(context); }

void run(Context& context, const ErrorStep& step) {
  const char* const caller = context.command();
  context.begin_command(step.command);
  step.raise(context, step.argument);
  context.begin_command(caller);
}

void run(Context& context, const CallStep& step) {
  const ScopedValue held(context.state<DebugState>().for_callback.is_held, true);
  if (!step.unpack) return step.replay(step.command, step.arguments);
  PixelStore& store = context.state<PixelState>().unpack;
  Ref<Buffer>& bound = context.state<BufferState>().bound[BufferTarget::pixel_unpack];
  const PixelStore own_store = std::exchange(store, *step.unpack);
  Ref<Buffer> own_buffer = std::exchange(bound, nullptr);
  step.replay(step.command, step.arguments);
  store = own_store;
  bound = std::move(own_buffer);
}

// Each glBegin and glEnd pair counts its primitives from zero.
void draw_pair_by_pair(Context& context, const Mesh& mesh, const Mesh::Part& part, render::Draw draw) {
  for (const uint32_t size : std::span(mesh.pair_sizes).subspan(part.first_pair)) {
    if (draw.index_offset >= part.index_offset + part.index_count * sizeof(uint32_t)) return;
    draw.count = size;
    context.recorder().draw(draw);
    draw.index_offset += (size + size_t{part.restarts}) * sizeof(uint32_t);
  }
}

void run(Context& context, const MeshStep& step) {
  if (context.mode().in_primitive) {
    return context.raise(GL_INVALID_OPERATION, "the list has a glBegin, but the previous one has had no glEnd");
  }
  flush_vertices(context);
  const Mesh& mesh = *step.mesh;
  uint32_t set_locations = 0;
  for (const Mesh::Part& part : mesh.parts) {
    if (!prepare_pipeline(context, *part.mode)) continue;
    // Point sprites may have a program of their own.
    if (const uint32_t used = used_locations(context); std::exchange(set_locations, used) != used)
      set_batch_attributes(context, mesh.varying_locations, *mesh.buffer, 0);
    const render::Draw draw = {
        .topology = part.mode->topology,
        .count = part.index_count,
        .index_size = sizeof(uint32_t),
        .index_buffer = mesh.buffer.get(),
        .index_offset = part.index_offset,
        .restarts = part.restarts,
        .restart_index = batch_restart_index,
    };
    if (context.recorder().program_reads_primitive_ids()) {
      draw_pair_by_pair(context, mesh, part, draw);
    } else {
      context.recorder().draw(draw);
    }
  }
}

}  // namespace

const void* DisplayList::keep(std::span<const std::byte> bytes) {
  constexpr size_t words_per_block = 64;
  const size_t words = divide_rounding_up(bytes.size(), sizeof(uint64_t));
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < words) {
    blocks_.emplace_back().reserve(std::max(words, words_per_block));
  }
  std::vector<uint64_t>& block = blocks_.back();
  block.resize(block.size() + words);
  auto* copy = reinterpret_cast<std::byte*>(block.data() + block.size() - words);
  std::ranges::copy(bytes, copy);
  return copy;
}

void run_step(Context& context, const Step& step) {
  std::visit([&](const auto& each) { run(context, each); }, step);
}

}  // namespace tessera::gl
