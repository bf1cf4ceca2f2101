#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "gl/chapter.h"

namespace tessera::gl {

inline constexpr GLsizei max_viewport_size = 16384;
inline constexpr uint32_t max_viewports = 16;
inline constexpr float viewport_bound = 2 * max_viewport_size;
inline constexpr uint32_t sample_mask_words = 1;

struct WindowRect {
  GLint x = 0;
  GLint y = 0;
  GLsizei width = 0;
  GLsizei height = 0;

  bool operator==(const WindowRect&) const = default;
};

struct ViewportArea {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  ViewportArea() = default;
  ViewportArea(float x, float y, float width, float height) : x(x), y(y), width(width), height(height) {}
  ViewportArea(const WindowRect& rect)
      : ViewportArea(static_cast<float>(rect.x), static_cast<float>(rect.y), static_cast<float>(rect.width),
                     static_cast<float>(rect.height)) {}
  ViewportArea within_limits() const;
  bool operator==(const ViewportArea&) const = default;
};

struct DepthRange {
  double near = 0;
  double far = 1;

  bool operator==(const DepthRange&) const = default;
};

// From clipping to the coverage of samples (GL 4.6 core, 13 and 14).
struct RasterState : ChapterState {
  static constexpr Chapter chapter = Chapter::raster;
  explicit RasterState(Api api) : program_point_size(api == Api::es) { polygon_stipple_rows.fill(~0u); }
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context&, SavedAttributes& saved) override;

  std::array<ViewportArea, max_viewports> viewports;
  std::array<DepthRange, max_viewports> depth_ranges;
  // Until a command sets one viewport, depth range or scissor box by itself, the first stands for all.
  bool viewports_may_differ = false;
  GLenum clip_origin = GL_LOWER_LEFT;
  GLenum clip_depth_mode = GL_NEGATIVE_ONE_TO_ONE;
  uint8_t clip_distances = 0;
  bool depth_clamp = false;
  GLenum provoking_vertex = GL_LAST_VERTEX_CONVENTION;
  bool rasterizer_discard = false;

  float point_size = 1;
  float point_fade_threshold = 1;
  GLenum point_origin = GL_UPPER_LEFT;
  bool program_point_size;
  float line_width = 1;
  bool line_smooth = false;

  bool polygon_smooth = false;
  bool cull_face = false;
  GLenum cull_mode = GL_BACK;
  GLenum front_face = GL_CCW;
  GLenum front_polygon_mode = GL_FILL;
  GLenum back_polygon_mode = GL_FILL;
  bool offset_fill = false;
  bool offset_line = false;
  bool offset_point = false;
  float offset_factor = 0;
  float offset_units = 0;
  float offset_clamp = 0;

  bool multisample = true;
  bool alpha_to_coverage = false;
  bool alpha_to_one = false;
  bool sample_coverage = false;
  float sample_coverage_value = 1;
  bool sample_coverage_invert = false;
  bool sample_mask = false;
  GLbitfield sample_mask_value = ~0u;
  bool sample_shading = false;
  float min_sample_shading = 0;

  // Of the compatibility profile.
  bool point_smooth = false;
  bool line_stipple = false;
  uint16_t line_stipple_pattern = 0xffff;
  uint16_t line_stipple_repeat = 1;
  bool polygon_stipple = false;
  std::array<uint32_t, 32> polygon_stipple_rows;  // From y = 0 up; bit 0 is x = 0.
};

// Gives the recorder what is dirty of this state, for a framebuffer with `samples` samples.
void flush_raster_state(Context& context, uint32_t samples);

}  // namespace tessera::gl
