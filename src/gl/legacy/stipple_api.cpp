#include "gl/legacy/stipple_api.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "gl/context.h"
#include "gl/legacy/pixels/bitmap.h"
#include "gl/state/raster_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

constexpr GLsizei side = 32;

}  // namespace

void line_stipple(Context& context, GLint factor, GLushort pattern) {
  RasterState& state = context.state<RasterState>();
  update(context, state.line_stipple_repeat, static_cast<uint16_t>(std::clamp(factor, 1, 256)), Dirty::raster);
  update(context, state.line_stipple_pattern, pattern, Dirty::raster);
}

void polygon_stipple(Context& context, const GLubyte* pattern) {
  const std::optional<std::vector<uint8_t>> bits = unpack_bitmap(context, side, side, pattern);
  if (!bits) return;
  std::array<uint32_t, side>& rows = context.state<RasterState>().polygon_stipple_rows;
  rows = {};
  for (int index = 0; index < side * side; ++index) rows[index / side] |= uint32_t{(*bits)[index]} << index % side;
  context.mark_dirty(Dirty::raster);
}

void get_polygon_stipple(Context& context, ClientMemory pattern) {
  const std::array<uint32_t, side>& rows = context.state<RasterState>().polygon_stipple_rows;
  std::vector<uint8_t> bits(side * side);
  for (int index = 0; index < side * side; ++index) bits[index] = rows[index / side] >> index % side & 1;
  pack_bitmap(context, side, side, bits, pattern);
}

}  // namespace tessera::gl
