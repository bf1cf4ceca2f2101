#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "gl/draw/primitive_mode.h"
#include "gl/legacy/lists/recording.h"
#include "gl/object.h"
#include "gl/pixels/pixel_state.h"
#include "gl/values.h"
#include "gl/vertex/attribute_value.h"
#include "render/buffer.h"

namespace tessera::gl {

// Whole primitives whose vertices are in a buffer, laid out as in a VertexBatch, with 32-bit indices after them.
struct Mesh {
  struct Part {
    const PrimitiveMode* mode;
    size_t index_offset;
    uint32_t index_count;
    bool restarts;
    uint32_t first_pair;
  };

  Ref<render::Buffer> buffer;
  uint32_t varying_locations;
  std::vector<Part> parts;           // One draw each.
  std::vector<uint32_t> pair_sizes;  // The vertices of each glBegin and glEnd pair that has any.
};

struct CallStep {
  Replay replay;
  AnyCommand command;
  const uint64_t* arguments;
  const PixelStore* unpack = nullptr;
};
struct BeginStep {
  GLenum mode;
};
struct EndStep {};
struct AttributeStep {
  uint32_t location;
  ValueType type;
  AttributeValue value;
};
struct MeshStep {
  const Mesh* mesh;
};
// A vertex command with a bad argument.
struct ErrorStep {
  const char* command;
  void (*raise)(Context& context, GLuint argument);
  GLuint argument;
};
using Step = std::variant<AttributeStep, CallStep, MeshStep, BeginStep, EndStep, ErrorStep>;

// Never changes once it has its name: defining a list again makes a new object.
class DisplayList : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::list;

  explicit DisplayList(GLuint name) : Object(GL_DISPLAY_LIST, name) {}

  // A copy that lives as long as the list, aligned for any argument.
  const void* keep(std::span<const std::byte> bytes);

  std::vector<Step> steps;
  std::vector<std::unique_ptr<const Mesh>> meshes;

 private:
  std::vector<std::vector<uint64_t>> blocks_;  // None grows past its first capacity, so copies stay where they are.
};

void run_step(Context& context, const Step& step);

// Replaces runs of whole primitives with meshes.
void compile_meshes(Context& context, DisplayList& list);

}  // namespace tessera::gl
