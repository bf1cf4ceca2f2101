#include "gl/legacy/pixels/pixel_rectangle.h"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "gl/context.h"
#include "gl/draw/prepare_draw.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/keys.h"
#include "gl/legacy/pixels/driver_draw.h"
#include "gl/legacy/pixels/raster_position.h"
#include "gl/program/program_state.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"
#include "render/texture_view.h"

namespace tessera::gl {
namespace {

// A pixel's centre that is on the edge between two source pixels belongs to the one on its right or above it. This much
// further on, rounding cannot say otherwise.
constexpr double tie_break = 1.0 / 256;

// What applies to every fragment stays. What applies only to polygons goes.
RasterState rectangle_raster_state(const RasterState& state, const WindowRect& viewport) {
  RasterState plain(Api::compatibility);
  plain.viewports[0] = viewport;
  plain.clip_depth_mode = GL_ZERO_TO_ONE;
  plain.multisample = state.multisample;
  plain.alpha_to_coverage = state.alpha_to_coverage;
  plain.alpha_to_one = state.alpha_to_one;
  plain.sample_coverage = state.sample_coverage;
  plain.sample_coverage_value = state.sample_coverage_value;
  plain.sample_coverage_invert = state.sample_coverage_invert;
  plain.sample_mask = state.sample_mask;
  plain.sample_mask_value = state.sample_mask_value;
  return plain;
}

void bind_pixels(Context& context, render::Image& image) {
  const auto& samplers = context.state<ProgramState>().drawn().samplers;
  const auto slot = std::ranges::find(samplers, shader::pixel_texture_unit, &SamplerBinding::unit);
  if (slot == samplers.end()) return;  // The fragment stage ignores its colour.
  constexpr kernels::SamplerState nearest{.mag_filter = kernels::Filter::nearest};
  context.recorder().set_texture(slot - samplers.begin(),
                                 {.image = &image, .format = image.format(), .target = ir::TextureTarget::rectangle},
                                 nearest);
}

}  // namespace

PixelRectangle::Span::Span(int32_t first_source, int32_t last_source, double origin, double zoom, int32_t clip_start,
                           int32_t clip_end)
    : origin(origin - tie_break), zoom(zoom) {
  const auto first_centre_from = [&](double source) { return std::ceil(this->origin + source * zoom - 0.5); };
  const auto [low, high] = std::minmax({first_centre_from(first_source), first_centre_from(last_source)});
  const double first = std::max<double>(low, clip_start);
  const double after = std::min<double>(high, clip_end);
  if (last_source <= first_source || !(first < after) || !std::isfinite(low + high)) return;
  start = static_cast<int32_t>(first);
  end = static_cast<int32_t>(after);
  const auto shown_by = [&](int32_t pixel) {
    return static_cast<int32_t>(std::clamp<double>(std::floor(source_at(pixel + 0.5)), first_source, last_source - 1));
  };
  source_start = std::min(shown_by(start), shown_by(end - 1));
  source_end = std::max(shown_by(start), shown_by(end - 1)) + 1;
}

PixelRectangle::PixelRectangle(Context& context, const render::Rect& source, double x, double y, double zoom_x,
                               double zoom_y)
    : PixelRectangle(context, source, x, y, zoom_x, zoom_y, writable_area(context)) {}

PixelRectangle::PixelRectangle(Context& context, const render::Rect& source, double x, double y, double zoom_x,
                               double zoom_y, const render::Rect& clip)
    : context_(context),
      columns_(source.left, source.right, x, zoom_x, clip.left, clip.right),
      rows_(source.bottom, source.top, y, zoom_y, clip.bottom, clip.top) {}

Box PixelRectangle::visible_source() const {
  return {columns_.source_start,
          rows_.source_start,
          0,
          {columns_.source_end - columns_.source_start, rows_.source_end - rows_.source_start, 1}};
}

// A blit's corners are whole pixels, so this is exact only for whole zoom factors.
void PixelRectangle::blit(render::Image& image, uint32_t point, uint8_t stencil_write_mask) const {
  const render::Attachment target =
      target_of(draw_framebuffer(context_).status().images[point], aspect_at(point), /*applies_srgb=*/false);
  if (!target.image) return;
  const auto edge = [](const Span& span, int32_t source) {
    return static_cast<int32_t>(
        std::clamp<double>(std::ceil(span.origin + source * span.zoom - 0.5), INT32_MIN, INT32_MAX));
  };
  const render::Rect corners{edge(columns_, columns_.source_start), edge(rows_, rows_.source_start),
                             edge(columns_, columns_.source_end), edge(rows_, rows_.source_end)};
  const render::Rect whole = render::Rect::sized(0, 0, image.shape().width, image.shape().height);
  render::blit(context_.recorder(),
               {.to = {target.image.get(), target.level, target.first_layer, target.format, corners},
                .from = {.image = &image, .format = image.format(), .corners = whole},
                .scissor = window_area(),
                .stencil_write_mask = stencil_write_mask});
}

void PixelRectangle::store(render::Image& image) const {
  const FragmentState& masks = context_.state<FragmentState>();
  if (format_info(image.format()).aspect == Aspect::stencil) {
    blit(image, stencil_point, static_cast<uint8_t>(masks.front_stencil.write_mask));
  } else if (masks.depth_write) {
    blit(image, depth_point);
  }
}

// Whether fragments would reach the colour buffers unchanged, as when a program shows a picture that it made itself.
bool PixelRectangle::can_blit_color() const {
  if (std::abs(columns_.zoom) != 1 || std::abs(rows_.zoom) != 1) return false;
  if (!LegacyPipeline::is_fixed_function(context_, shader::Stage::fragment)) return false;
  const shader::FixedFragmentKey shading = fixed_fragment_key(context_, /*has_fixed_vertex_stage=*/false);
  const FragmentState& state = context_.state<FragmentState>();
  const auto writes_all = [](uint8_t mask) { return mask == 0xf; };
  return shading.enabled_units == 0 && !shading.adds_secondary_color && shading.fog == shader::FogMode::none &&
         !context_.state<EffectsState>().alpha_test && !state.stencil_test && !state.depth_test &&
         !state.depth_bounds_test && !state.logic_op && !state.framebuffer_srgb && state.blends == 0 &&
         std::ranges::all_of(state.color_masks, writes_all) && draws_unsigned_normalized(context_) &&
         draw_framebuffer(context_).status().samples == 0 && !context_.state<QueryState>().counts_samples();
}

void PixelRectangle::set_rectangle_values() const {
  namespace value = shader::rectangle_value;
  RasterPositionState& state = context_.state<RasterPositionState>();
  const RasterPosition& raster = state.current;
  const auto in_image = [](const Span& span, int32_t window) {
    return static_cast<float>(span.source_at(window) - span.source_start);
  };
  auto& values = state.rectangle_values;
  values[value::source_corners] = {in_image(columns_, columns_.start), in_image(rows_, rows_.start),
                                   in_image(columns_, columns_.end), in_image(rows_, rows_.end)};
  values[value::depth_and_fog] = {raster.position[2], raster.distance};
  values[value::color] = raster.color;
  values[value::secondary_color] = raster.secondary_color;
  std::ranges::copy(raster.texture_coordinates, &values[value::texture_coordinates]);
}

void PixelRectangle::draw(render::Image& image, shader::PixelSource source) const {
  if (source == shader::PixelSource::color && can_blit_color()) {
    const Framebuffer& framebuffer = draw_framebuffer(context_);
    for (const GLenum buffer : framebuffer.draw_buffers) {
      for_each_bit(framebuffer.color_points(buffer), [&](unsigned point) { blit(image, point); });
    }
    return;
  }

  SubstituteStage& stage = context_.state<RasterPositionState>().rectangle_stage;
  if (!stage.module) stage = {shader::make_pixel_rectangle_stage(), next_code_serial()};
  const DriverDraw scope(context_, {.vertex = stage, .pixel_source = source});
  // The rectangle is the whole viewport.
  RasterState& raster = context_.state<RasterState>();
  raster = rectangle_raster_state(
      raster, {columns_.start, rows_.start, columns_.end - columns_.start, rows_.end - rows_.start});
  set_rectangle_values();
  if (!prepare_pipeline(context_, primitive_mode_of(render::Topology::triangle_strip))) return;
  bind_pixels(context_, image);
  context_.recorder().draw({.topology = render::Topology::triangle_strip, .count = 4});
  context_.recorder().note_dropped(image);
}

}  // namespace tessera::gl
