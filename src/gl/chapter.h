#pragma once

#include <cstdint>
#include <span>

#include "gl/api.h"
#include "gl/values.h"

namespace tessera::gl {

class SavedAttributes;

// The parts of a context's state.
enum class Chapter : uint8_t {
  debug,
  implementation,
  buffers,
  vertices,
  raster,
  fragment,
  patches,
  feedback,
  queries,
  programs,
  textures,
  framebuffers,
  pixels,
  // These exist only in a context with fixed function.
  immediate,
  legacy_arrays,
  lists,
  attribute_stacks,
  transform,
  lighting,
  texturing,
  effects,
  legacy_pipeline,
  assembly,
  evaluators,
  selection,
  raster_position,
  pixel_transfer,
  accumulation,
  count
};

// A row of the state tables: something that glGet* returns. Limits are rows too. OpenGL ES sees only the rows
// whose names it admits. `read` runs in the floating-point environment of the host: see gl/exact_conversion.h.
struct StateVariable {
  GLenum name;
  void (*read)(Context& context, GLuint index, OutputValues out);
  // Zero for a row that serves glGetIntegerv; otherwise the row serves glGetIntegeri_v, with this many indices.
  uint32_t index_count = 0;
  ApiSet apis = every_api;
};

// Something that glEnable switches. glIsEnabled and glGet* read the same row.
struct Capability {
  GLenum name;
  bool (*read)(Context& context, GLuint index);
  void (*write)(Context& context, uint32_t indices, bool enabled);  // A bit for each index, and maybe more.
  // Nonzero if glEnablei applies. glEnable then writes every index, and glIsEnabled reads the first.
  uint32_t index_count = 0;
  ApiSet apis = every_api;
};

// Hides a row from other APIs.
template <class Row>
constexpr Row only(ApiSet apis, Row row) {
  row.apis = apis;
  return row;
}

// Hides a row from the core profile. The chapters of fixed function need not use it.
template <class Row>
constexpr Row legacy(Row row) {
  return only(outside_core, row);
}

// The base of each chapter's state. A derived class has `static constexpr Chapter chapter`, and a line in
// Context::Context that creates it; then `context.state<Derived>()` finds it.
class ChapterState {
 public:
  virtual ~ChapterState() = default;
  virtual std::span<const StateVariable> variables() const { return {}; }
  virtual std::span<const Capability> capabilities() const { return {}; }

  // What glPushAttrib and glPushClientAttrib save. The stack itself saves each capability that is not per texture unit.
  virtual void describe_attributes(Context&, SavedAttributes&) {}
  virtual void describe_client_attributes(Context&, SavedAttributes&) {}
};

}  // namespace tessera::gl
