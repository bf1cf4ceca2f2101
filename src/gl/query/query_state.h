#pragma once

#include <array>
#include <span>

#include "gl/chapter.h"
#include "gl/object.h"
#include "render/draw_state.h"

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

// One query at a time can be active for each counter. Timers come after those.
constexpr size_t timer_slot = static_cast<size_t>(render::Counter::count);

struct QueryState : ChapterState {
  static constexpr Chapter chapter = Chapter::queries;
  std::span<const StateVariable> variables() const override;

  bool counts_samples() const { return active[static_cast<size_t>(render::Counter::samples_passed)] != nullptr; }

  std::array<Ref<Query>, timer_slot + 1> active;
  Ref<Query> condition;  // Set during conditional rendering.
  bool condition_inverted = false;
};

// Raises GL_INVALID_OPERATION if the query has begun and not ended.
bool check_inactive(Context& context, const Query& query);
uint64_t wait_for_result(Context& context, const Query& query);

// Whether draws add to the active queries other than those of samples. The driver's own draws do not.
void count_primitives(Context& context, bool counts);

// False while conditional rendering discards draws, clears and blits.
bool passes_render_condition(Context& context);

}  // namespace tessera::gl
