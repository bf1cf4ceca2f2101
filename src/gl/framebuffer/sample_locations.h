#pragma once

#include <array>
#include <optional>

#include "gl/types.h"
#include "render/framebuffer.h"

namespace tessera::gl {

inline constexpr uint32_t sample_location_bits = 4;

// ARB_sample_locations. The grid of pixels is 1x1, so `varies_by_pixel` changes nothing.
struct SampleLocations {
  struct Location {
    float x = 0.5f;
    float y = 0.5f;
  };

  GLint are_programmed = GL_FALSE;
  GLint varies_by_pixel = GL_FALSE;
  std::array<Location, render::max_samples> table;

  // Null if `pname` is not one of the two parameters.
  GLint* parameter(GLenum pname);
  // None while the standard positions apply.
  std::optional<std::array<render::SamplePosition, render::max_samples>> positions() const;
};

}  // namespace tessera::gl
