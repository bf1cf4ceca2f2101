#pragma once

#include "base/enum_array.h"
#include "gl/chapter.h"
#include "gl/object.h"

namespace tessera::render {
struct Query;
}

namespace tessera::gl {

class Query : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::query;

  Query(GLuint name, GLenum target);
  ~Query() override;

  const GLenum target;
  bool active = false;
  Ref<render::Query> start;  // Of GL_TIME_ELAPSED only.
  Ref<render::Query> result;
};

// One query at a time can be active in each of these. Both kinds of occlusion query use the first.
enum class QuerySlot : uint8_t { occlusion, primitives_generated, primitives_written, time_elapsed, count };

struct QueryState : ChapterState {
  static constexpr Chapter chapter = Chapter::queries;
  std::span<const StateVariable> variables() const override;

  EnumArray<QuerySlot, Ref<Query>> active;
  Ref<Query> condition;  // Set during conditional rendering.
  bool condition_inverted = false;
};

// False while conditional rendering discards draws, clears and blits.
bool passes_render_condition(Context& context);

}  // namespace tessera::gl
