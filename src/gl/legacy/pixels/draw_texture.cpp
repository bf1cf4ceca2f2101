#include "base/scoped_value.h"
#include "gl/context.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/legacy/pixels/draw_texture_api.h"
#include "gl/state/raster_state.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

// `u` and `v` are 0 or 1.
void add_corner(Context& context, float u, float v, float depth) {
  for (uint32_t unit = 0; unit < shader::limits::max_fixed_function_texture_units; ++unit) {
    const Texture* texture = enabled_texture(context, unit);
    if (!texture) continue;
    const auto [x, y, width, height] = texture->legacy.crop;
    const Extent size = texture->image(0, 0).size;
    set_attribute(context, legacy_attribute::texture_coordinate + unit,
                  float_attribute((x + u * width) / static_cast<float>(size.width),
                                  (y + v * height) / static_cast<float>(size.height)));
  }
  set_attribute(context, legacy_attribute::position, float_attribute(2 * u - 1, 2 * v - 1, 2 * depth - 1));
}

// As a quad that fills a viewport, with nothing before rasterisation to change it.
void draw_untransformed(Context& context, const ViewportArea& area, float depth) {
  RasterState& raster = context.state<RasterState>();
  const ScopedValue saved_raster(raster, raster);
  const ScopedValue saved_current(context.state<VertexState>().current, context.state<VertexState>().current);
  const ScopedValue no_matrices(context.state<TransformState>(), {});
  const ScopedValue no_lighting(context.state<LightingState>().lighting, false);
  const ScopedValue no_generation(context.state<TexturingState>().generated_units, {});
  raster.viewports[0] = area;
  raster.clip_distances = 0;
  raster.cull_face = raster.offset_fill = raster.polygon_smooth = false;
  context.mark_dirty(Dirty::all);

  begin_primitive(context, GL_TRIANGLE_STRIP);
  if (!context.mode().in_primitive) return;
  for (const float v : {0.0f, 1.0f}) {
    for (const float u : {0.0f, 1.0f}) add_corner(context, u, v, depth);
  }
  end_primitive(context);
  flush_vertices(context);
}

}  // namespace

void draw_texture(Context& context, InputValues place) {
  const ViewportArea area = {place.as_float(0), place.as_float(1), place.as_float(3), place.as_float(4)};
  if (!(area.width > 0 && area.height > 0)) {
    return context.raise(GL_INVALID_VALUE, "the size is {} by {}, but must be positive", area.width, area.height);
  }
  draw_untransformed(context, area.within_limits(), clamp_to_unit(place.as_float(2)));
  context.mark_dirty(Dirty::all);
}

}  // namespace tessera::gl
