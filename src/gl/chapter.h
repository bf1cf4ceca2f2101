#pragma once

#include <cstdint>
#include <span>

#include "gl/values.h"

namespace tessera::gl {

// The parts of a context's state.
enum class Chapter : uint8_t {
  debug,
  implementation,
  buffers,
  vertices,
  raster,
  fragment,
  feedback,
  queries,
  programs,
  textures,
  framebuffers,
  pixels,
  count
};

// A row of the state tables: something that glGet* returns. Limits are rows too.
struct StateVariable {
  GLenum name;
  void (*read)(Context& context, GLuint index, OutputValues out);
  // Zero for a row that serves glGetIntegerv; otherwise the row serves glGetIntegeri_v, with this many indices.
  uint32_t index_count = 0;
};

// Something that glEnable switches. glIsEnabled and glGet* read the same row.
struct Capability {
  GLenum name;
  bool (*read)(Context& context, GLuint index);
  void (*write)(Context& context, GLuint index, bool enabled);
  // Nonzero if glEnablei applies. glEnable then writes every index, and glIsEnabled reads the first.
  uint32_t index_count = 0;
};

// The base of each chapter's state. A derived class has `static constexpr Chapter chapter`, and a line in
// Context::Context that creates it; then `context.state<Derived>()` finds it.
class ChapterState {
 public:
  virtual ~ChapterState() = default;
  virtual std::span<const StateVariable> variables() const { return {}; }
  virtual std::span<const Capability> capabilities() const { return {}; }
};

}  // namespace tessera::gl
