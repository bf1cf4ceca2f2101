#include "render/record/draw_joiner.h"

#include <algorithm>
#include <span>

#include "kernels/program_layout.h"
#include "render/geometry/assembly.h"
#include "render/geometry/indices.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

// In a longer draw, finding the shared vertices among scattered ones costs more than an item does.
constexpr uint32_t longest_draw = 128;
constexpr uint32_t longest_item = 3072;

constexpr uint32_t separator = UINT32_MAX;

bool has_separator(std::span<const uint32_t> ids) { return std::ranges::find(ids, separator) != ids.end(); }

bool have_same_state(const DrawItem& a, const DrawItem& b) {
  return static_cast<const DrawBindings&>(a) == b && a.topology == b.topology && a.base_instance == b.base_instance;
}

}  // namespace

bool DrawJoiner::suits(const DrawItem& draw) {
  if (draw.count > longest_draw || draw.instance_count != 1 || draw.restarts) return false;
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  const ir::ShaderSummary& vertex = layout.summaries[ir::Stage::vertex];
  // A vertex that several draws name would be shaded once for all of them.
  if (vertex.has_side_effects() || draw.pipeline->queries[Counter::vertex_invocations]) return false;
  return !layout.any_stage_reads_primitive_id && !vertex.reads(ir::SystemValue::draw_id) &&
         !vertex.reads(ir::SystemValue::base_vertex);
}

bool DrawJoiner::join(const DrawItem& draw, OpenPass& pass) {
  if (!item_ || pass.last_item().draw != item_ || item_->count >= longest_item || !have_same_state(*item_, draw))
    return false;
  const Assembler assembler = assembler_for(draw);
  const bool separates = !assembler.is_plain_list();
  // Vertices that make no primitive would combine with the next ones, or be left out of the statistics.
  const auto is_whole = [&](uint32_t count) {
    return separates ? assembler.primitives_in(count) != 0 : count % assembler.corners_per_primitive() == 0;
  };
  if (!is_whole(draw.count) || !is_whole(item_->count)) return false;

  const uint32_t count = item_->count + separates + draw.count;
  if (count > capacity_) make_room(count, pass.arena());
  const std::span added(ids_ + count - draw.count, draw.count);
  index_functions().read_consecutive(draw, 0, added);
  if (separates) {
    // A wild index must stay a vertex.
    if (has_separator(added) || (!item_->restarts && has_separator({ids_, item_->count}))) return false;
    ids_[item_->count] = item_->restart_index = separator;
    item_->restarts = true;
  }
  item_->count = count;
  return true;
}

void DrawJoiner::make_room(uint32_t count, Arena& arena) {
  ids_ = arena.allocate_array<uint32_t>(size_t{2} * count);
  capacity_ = 2 * count;
  index_functions().read_consecutive(*item_, 0, {ids_, item_->count});
  item_->indices = reinterpret_cast<const std::byte*>(ids_);
  item_->index_size = sizeof(uint32_t);
  item_->base_vertex = 0;
}

}  // namespace tessera::render
