#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/ref.h"
#include "gl/chapter.h"

namespace tessera::render {
struct PrimitiveLog;
}

namespace tessera::gl {

// The application's array for results. It counts what did not fit.
template <class T>
struct ResultBuffer {
  void append(T value) {
    if (written < size && data) data[written] = value;
    ++written;
  }
  void append(std::span<const T> values) {
    if (written + values.size() > size || !data) {
      for (const T value : values) append(value);
    } else {
      std::ranges::copy(values, data + std::exchange(written, written + values.size()));
    }
  }
  bool has_overflowed() const { return written > size; }

  T* data = nullptr;
  size_t size = 0;
  size_t written = 0;
  bool is_given = false;
};

struct SelectionState final : ChapterState {
  static constexpr Chapter chapter = Chapter::selection;
  SelectionState();
  ~SelectionState() override;
  std::span<const StateVariable> variables() const override;

  GLenum mode = GL_RENDER;
  Ref<render::PrimitiveLog> log;  // What has been drawn but not yet reported. Null in GL_RENDER mode.

  ResultBuffer<GLuint> hit_records;
  GLint hit_count = 0;
  std::vector<GLuint> names;
  struct DepthRange {
    float nearest;
    float farthest;
  };
  std::optional<DepthRange> hit;  // Since the names last changed.

  ResultBuffer<GLfloat> feedback;
  GLenum feedback_type = GL_2D;
};

struct FeedbackVertex {
  std::array<float, 4> position;  // x, y and z in the window, and w in clip space.
  std::array<float, 4> color;
  std::array<float, 4> texture_coordinates;
};

// False while selection or feedback takes the place of drawing. Clears and pixel operations then change nothing.
bool is_rendering(Context& context);

// For a command that has put its own log or pipeline override in place of those of the render mode.
void reapply_render_mode(Context& context);

// These do nothing in the modes that they do not concern. The raster position must be valid.
void report_new_raster_position(Context& context, float window_z);
// `token` is GL_BITMAP_TOKEN, GL_DRAW_PIXEL_TOKEN or GL_COPY_PIXEL_TOKEN.
void report_pixel_operation(Context& context, GLenum token, const FeedbackVertex& raster_position);

}  // namespace tessera::gl
