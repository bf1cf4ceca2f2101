#include "gl/legacy/lists/list_api.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "base/scoped_value.h"
#include "gl/checks.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/lists/list_state.h"
#include "gl/names.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

constexpr uint32_t max_list_nesting = 64;
constexpr GLsizei max_generated_lists = 1 << 20;  // In one call.

template <class T>
GLuint read_number(const uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  if constexpr (std::is_floating_point_v<T>) {
    return InputValues(&value).as_int();
  } else {
    return value;
  }
}

template <int count>
GLuint read_big_endian(const uint8_t* bytes) {
  GLuint value = 0;
  for (int i = 0; i < count; ++i) value = value << 8 | bytes[i];
  return value;
}

struct NameType {
  GLenum name;
  uint32_t bytes;
  GLuint (*read)(const uint8_t*);
};

constexpr NameType name_types[] = {
    {GL_BYTE, 1, read_number<GLbyte>},   {GL_UNSIGNED_BYTE, 1, read_number<GLubyte>},
    {GL_SHORT, 2, read_number<GLshort>}, {GL_UNSIGNED_SHORT, 2, read_number<GLushort>},
    {GL_INT, 4, read_number<GLint>},     {GL_UNSIGNED_INT, 4, read_number<GLuint>},
    {GL_FLOAT, 4, read_number<GLfloat>}, {GL_2_BYTES, 2, read_big_endian<2>},
    {GL_3_BYTES, 3, read_big_endian<3>}, {GL_4_BYTES, 4, read_big_endian<4>},
};

const NameType* find_name_type(GLenum name) {
  const NameType* type = std::ranges::find(name_types, name, &NameType::name);
  return type == std::end(name_types) ? nullptr : type;
}

constexpr StateVariable list_variables[] = {
    member_row<&ListState::open_list>(GL_LIST_INDEX),
    member_row<&ListState::mode>(GL_LIST_MODE),
    member_row<&ListState::base>(GL_LIST_BASE),
    constant_row<max_list_nesting>(GL_MAX_LIST_NESTING),
};

}  // namespace

std::span<const StateVariable> ListState::variables() const { return list_variables; }

void ListState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_LIST_BIT)) saved.keep(Dirty::none, base);
}

void add_to_list(Context& context, const Step& step) {
  const ListState& state = context.state<ListState>();
  state.open_list->steps.push_back(step);
  if (state.mode != GL_COMPILE_AND_EXECUTE) return;
  const ScopedValue running(context.mode().compiles_list, false);
  run_step(context, step);
}

int64_t list_name_bytes(GLsizei count, GLenum type_name) {
  const NameType* type = find_name_type(type_name);
  return type ? int64_t{count} * type->bytes : 0;
}

GLuint gen_lists(Context& context, GLsizei count) {
  if (!check_not_negative(context, "range", count) || count == 0) return 0;
  if (count > max_generated_lists) {
    context.raise(GL_OUT_OF_MEMORY, "range is {}, but one call makes {} lists at most", count, max_generated_lists);
    return 0;
  }
  return context.names(NameSpace::list).create_range(count, [](GLuint name) -> Object* {
    return new DisplayList(name);
  });
}

void delete_lists(Context& context, GLuint first, GLsizei count) {
  if (check_not_negative(context, "range", count)) context.names(NameSpace::list).remove_range(first, count);
}

GLboolean is_list(Context& context, GLuint name) { return has_object(context, DisplayList::name_space, name); }

void new_list(Context& context, GLuint name, GLenum mode) {
  if (name == 0) return context.raise(GL_INVALID_VALUE, "list must not be zero");
  if (!check_enum(context, "mode", mode, {GL_COMPILE, GL_COMPILE_AND_EXECUTE})) return;
  ListState& state = context.state<ListState>();
  if (state.open_list)
    return context.raise(GL_INVALID_OPERATION, "list {} has had no glEndList", state.open_list->name());
  state.open_list = make_ref<DisplayList>(name);
  state.mode = mode;
  state.lacks_steps = false;
  context.mode().compiles_list = true;
}

void end_list(Context& context) {
  ListState& state = context.state<ListState>();
  const Ref<DisplayList> list = std::exchange(state.open_list, nullptr);
  if (!list) return context.raise(GL_INVALID_OPERATION, "there has been no glNewList");
  state.mode = GL_NONE;
  context.mode().compiles_list = false;
  if (state.lacks_steps)
    return context.raise(GL_OUT_OF_MEMORY, "list {} lacks commands, and is left as it was", list->name());
  compile_meshes(context, *list);
  context.names(NameSpace::list).replace(list);
}

// Calling a name that is no list, or nesting too deeply, does nothing and is no error.
void call_list(Context& context, GLuint name) {
  ListState& state = context.state<ListState>();
  const Ref<DisplayList> list = find_object<DisplayList>(context, name);
  if (!list || state.depth == max_list_nesting) return;
  const ScopedValue nested(state.depth, state.depth + 1);
  for (const Step& step : list->steps) run_step(context, step);
}

void call_lists(Context& context, GLsizei count, GLenum type_name, const void* names) {
  const NameType* type = find_name_type(type_name);
  if (!type) return context.raise(GL_INVALID_ENUM, "type {} is not a type of list names", EnumName{type_name});
  if (!check_not_negative(context, "n", count) || !names) return;
  const GLuint base = context.state<ListState>().base;
  for (size_t index = 0; index < static_cast<size_t>(count); ++index) {
    call_list(context, base + type->read(static_cast<const uint8_t*>(names) + index * type->bytes));
  }
}

void list_base(Context& context, GLuint base) { context.state<ListState>().base = base; }

}  // namespace tessera::gl
