// In both modes, draws go through the ordinary pipeline into a log, which is turned into results whenever a command
// needs them to be up to date.

#include "gl/legacy/selection/selection_api.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/float_environment.h"
#include "gl/checks.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/state_rows.h"
#include "render/draw_state.h"
#include "render/recorder.h"
#include "shader/legacy/adaptation.h"

namespace tessera::gl {
namespace {

constexpr uint32_t max_name_stack_depth = 128;

SelectionState& state_of(Context& context) { return context.state<SelectionState>(); }

constexpr StateVariable selection_variables[] = {
    member_row<&SelectionState::mode>(GL_RENDER_MODE),
    member_row<&SelectionState::feedback_type>(GL_FEEDBACK_BUFFER_TYPE),
    {GL_FEEDBACK_BUFFER_SIZE,
     [](Context& context, GLuint, OutputValues out) { out.put(state_of(context).feedback.size); }},
    {GL_SELECTION_BUFFER_SIZE,
     [](Context& context, GLuint, OutputValues out) { out.put(state_of(context).hit_records.size); }},
    {GL_NAME_STACK_DEPTH, [](Context& context, GLuint, OutputValues out) { out.put(state_of(context).names.size()); }},
    constant_row<max_name_stack_depth>(GL_MAX_NAME_STACK_DEPTH),
};

void note_hit(SelectionState& state, float z) {
  z = clamp_to_unit(z);
  if (!state.hit) state.hit = {z, z};
  state.hit = {std::min(state.hit->nearest, z), std::max(state.hit->farthest, z)};
}

// How many of shader::logged_word the mode needs of a vertex. Feedback has the coordinates of the first unit only.
uint8_t logged_words(GLenum mode, GLenum feedback_type) {
  if (mode != GL_FEEDBACK) return 0;
  return shader::logged_word::texture_coordinates + (feedback_type >= GL_3D_COLOR_TEXTURE ? 4 : 0);
}

// Each has four values, which are read only if the type of feedback has them.
void append_vertex(SelectionState& state, const float* position, const float* color, const float* coordinates) {
  const GLenum type = state.feedback_type;
  state.feedback.append({position, type == GL_2D ? 2u : type == GL_4D_COLOR_TEXTURE ? 4u : 3u});
  if (type >= GL_3D_COLOR) state.feedback.append({color, 4});
  if (type >= GL_3D_COLOR_TEXTURE) state.feedback.append({coordinates, 4});
}

void append_primitives(SelectionState& state) {
  namespace logged = shader::logged_word;
  const float* position = state.log->words.data();
  for (const render::PrimitiveLog::Entry& entry : state.log->entries) {
    if (entry.vertex_count > 2) {
      state.feedback.append(GL_POLYGON_TOKEN);
      state.feedback.append(static_cast<float>(entry.vertex_count));
    } else {
      state.feedback.append(entry.vertex_count == 1  ? GL_POINT_TOKEN
                            : entry.restarts_stipple ? GL_LINE_RESET_TOKEN
                                                     : GL_LINE_TOKEN);
    }
    for (uint32_t vertex = 0; vertex < entry.vertex_count; ++vertex) {
      const float* words = position + render::PrimitiveLog::position_words;
      append_vertex(state, position, words + (entry.is_back_facing ? logged::back_color : logged::front_color),
                    words + logged::texture_coordinates);
      position = words + state.log->feedback_words;
    }
  }
}

void report_logged_primitives(Context& context) {
  SelectionState& state = state_of(context);
  if (!state.log) return;
  context.recorder().wait_until_idle(*state.log, render::Access::write);
  if (state.mode == GL_FEEDBACK) {
    append_primitives(state);
  } else if (state.log->nearest <= state.log->farthest) {
    note_hit(state, state.log->nearest);
    note_hit(state, state.log->farthest);
  }
  state.log->clear();
}

// Before the names change, what was hit under them makes a record.
void end_hit_record(Context& context) {
  const DefaultFloatEnvironment environment;  // The entry points of the name stack set none.
  flush_vertices(context);
  report_logged_primitives(context);
  SelectionState& state = state_of(context);
  if (!state.hit) return;
  const auto to_fixed = [](double z) { return static_cast<GLuint>(std::llrint(z * UINT32_MAX)); };
  state.hit_records.append(state.names.size());
  state.hit_records.append(to_fixed(state.hit->nearest));
  state.hit_records.append(to_fixed(state.hit->farthest));
  for (const GLuint name : state.names) state.hit_records.append(name);
  ++state.hit_count;
  state.hit.reset();
}

// Returns what glRenderMode does.
GLint leave_mode(Context& context) {
  SelectionState& state = state_of(context);
  end_hit_record(context);
  const bool has_overflowed = state.hit_records.has_overflowed() || state.feedback.has_overflowed();
  const GLint count = state.mode == GL_SELECT ? state.hit_count : static_cast<GLint>(state.feedback.written);
  state.hit_records.written = state.feedback.written = state.hit_count = 0;
  state.names.clear();
  return has_overflowed ? -1 : count;
}

// Outside selection mode, the commands of the name stack are ignored.
bool is_selecting(Context& context) { return state_of(context).mode == GL_SELECT; }

}  // namespace

SelectionState::SelectionState() = default;
SelectionState::~SelectionState() = default;
std::span<const StateVariable> SelectionState::variables() const { return selection_variables; }

bool is_rendering(Context& context) {
  return !context.is_compatibility_profile() || state_of(context).mode == GL_RENDER;
}

void reapply_render_mode(Context& context) {
  const SelectionState& state = state_of(context);
  context.recorder().set_primitive_log(state.log);
  context.state<LegacyPipeline>().set_override(context,
                                               {.logged_words = logged_words(state.mode, state.feedback_type)});
}

void report_new_raster_position(Context& context, float window_z) {
  if (is_selecting(context)) note_hit(state_of(context), window_z);
}

void report_pixel_operation(Context& context, GLenum token, const FeedbackVertex& raster_position) {
  SelectionState& state = state_of(context);
  if (state.mode != GL_FEEDBACK) return;
  report_logged_primitives(context);
  state.feedback.append(static_cast<float>(token));
  append_vertex(state, raster_position.position.data(), raster_position.color.data(),
                raster_position.texture_coordinates.data());
}

GLint render_mode(Context& context, GLenum mode) {
  SelectionState& state = state_of(context);
  if (!check_enum(context, "mode", mode, {GL_RENDER, GL_SELECT, GL_FEEDBACK})) return 0;
  if ((mode == GL_SELECT && !state.hit_records.is_given) || (mode == GL_FEEDBACK && !state.feedback.is_given)) {
    context.raise(GL_INVALID_OPERATION, "mode {} needs a buffer from {}", EnumName{mode},
                  mode == GL_SELECT ? "glSelectBuffer" : "glFeedbackBuffer");
    return 0;
  }
  const GLint count = leave_mode(context);
  state.log = mode == GL_RENDER ? nullptr : make_ref<render::PrimitiveLog>(logged_words(mode, state.feedback_type));
  state.mode = mode;
  reapply_render_mode(context);
  return count;
}

void select_buffer(Context& context, GLsizei size, GLuint* buffer) {
  if (!check_not_negative(context, "size", size)) return;
  if (is_selecting(context)) return context.raise(GL_INVALID_OPERATION, "the buffer cannot change in GL_SELECT mode");
  state_of(context).hit_records = {.data = buffer, .size = static_cast<size_t>(size), .is_given = true};
}

void init_names(Context& context) {
  if (!is_selecting(context)) return;
  end_hit_record(context);
  state_of(context).names.clear();
}

void push_name(Context& context, GLuint name) {
  if (!is_selecting(context)) return;
  std::vector<GLuint>& names = state_of(context).names;
  if (names.size() == max_name_stack_depth) return context.raise(GL_STACK_OVERFLOW, "the name stack is full");
  end_hit_record(context);
  names.push_back(name);
}

void pop_name(Context& context) {
  if (!is_selecting(context)) return;
  if (state_of(context).names.empty()) return context.raise(GL_STACK_UNDERFLOW, "the name stack is empty");
  end_hit_record(context);
  state_of(context).names.pop_back();
}

void load_name(Context& context, GLuint name) {
  if (!is_selecting(context)) return;
  if (state_of(context).names.empty()) return context.raise(GL_INVALID_OPERATION, "the name stack is empty");
  end_hit_record(context);
  state_of(context).names.back() = name;
}

void feedback_buffer(Context& context, GLsizei size, GLenum type, GLfloat* buffer) {
  SelectionState& state = state_of(context);
  if (state.mode == GL_FEEDBACK)
    return context.raise(GL_INVALID_OPERATION, "the buffer cannot change in GL_FEEDBACK mode");
  if (!check_not_negative(context, "size", size) ||
      !check_enum(context, "type", type, {GL_2D, GL_3D, GL_3D_COLOR, GL_3D_COLOR_TEXTURE, GL_4D_COLOR_TEXTURE})) {
    return;
  }
  state.feedback = {.data = buffer, .size = static_cast<size_t>(size), .is_given = true};
  state.feedback_type = type;
}

void pass_through(Context& context, GLfloat token) {
  SelectionState& state = state_of(context);
  if (state.mode != GL_FEEDBACK) return;
  report_logged_primitives(context);
  state.feedback.append(GL_PASS_THROUGH_TOKEN);
  state.feedback.append(token);
}

}  // namespace tessera::gl
