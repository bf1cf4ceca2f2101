#include "gl/framebuffer/sample_locations.h"

#include <algorithm>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"

namespace tessera::gl {
namespace {

constexpr float steps_per_pixel = 1 << sample_location_bits;

// Also turns NaN into zero.
uint8_t nearest_step(float location) {
  return static_cast<uint8_t>(location > 0 ? std::min(location * steps_per_pixel + 0.5f, steps_per_pixel - 1) : 0);
}

}  // namespace

GLint* SampleLocations::parameter(GLenum pname) {
  if (pname == GL_FRAMEBUFFER_PROGRAMMABLE_SAMPLE_LOCATIONS_ARB) return &are_programmed;
  return pname == GL_FRAMEBUFFER_SAMPLE_LOCATION_PIXEL_GRID_ARB ? &varies_by_pixel : nullptr;
}

std::optional<std::array<render::SamplePosition, render::max_samples>> SampleLocations::positions() const {
  if (!are_programmed) return std::nullopt;
  std::array<render::SamplePosition, render::max_samples> steps;
  std::ranges::transform(table, steps.begin(), [](const Location& location) {
    return render::SamplePosition{nearest_step(location.x), nearest_step(location.y)};
  });
  return steps;
}

void set_sample_locations(Context& context, const FramebufferChoice& choice, GLuint start, GLsizei count,
                          const GLfloat* values) {
  Framebuffer* framebuffer = find_framebuffer(context, choice);
  if (!framebuffer || !check_not_negative(context, "count", count)) return;
  auto& table = framebuffer->sample_locations.table;
  if (uint64_t{start} + count > table.size()) {
    return context.raise(GL_INVALID_VALUE, "start is {} and count is {}, but the table has {} locations", start, count,
                         table.size());
  }
  for (GLsizei index = 0; index < count; ++index) table[start + index] = {values[2 * index], values[2 * index + 1]};
  context.mark_dirty(Dirty::framebuffer);
}

// Each sample's depth is always stored, never worked out again from a plane.
void evaluate_depth_values(Context&) {}

void get_multisample(Context& context, GLenum pname, GLuint index, OutputValues out) {
  if (!check_enum(context, "pname", pname, {GL_SAMPLE_POSITION, GL_PROGRAMMABLE_SAMPLE_LOCATION_ARB})) return;
  const Framebuffer& framebuffer = draw_framebuffer(context);
  if (pname == GL_PROGRAMMABLE_SAMPLE_LOCATION_ARB) {
    const auto& table = framebuffer.sample_locations.table;
    if (check_index(context, "index", index, table.size())) out.put(table[index].x, table[index].y);
    return;
  }
  const uint32_t samples = framebuffer.summary().samples;
  if (!check_index(context, "index", index, samples)) return;
  const render::SamplePosition steps = render::sample_position(samples, index);
  out.put(steps.x / steps_per_pixel, steps.y / steps_per_pixel);
}

}  // namespace tessera::gl
