#pragma once

// The rules of glGen*, glBind*, glIs* and glDelete*, for every kind of object.
#include <span>

#include "gl/checks.h"
#include "gl/context.h"
#include "gl/name_table.h"

namespace tessera::gl {

inline bool check_name_count(Context& context, GLsizei count) { return check_not_negative(context, "n", count); }
[[gnu::cold]] void raise_unknown_name(Context& context, NameSpace name_space, GLuint name);
[[gnu::cold]] void raise_missing_object(Context& context, GLenum error, NameSpace name_space, GLuint name);

// glGen*.
void generate_names(Context& context, NameSpace name_space, GLsizei count, GLuint* names);

// glCreate*: a new name, and the object T(name, arguments...).
template <class T, class... Arguments>
Ref<T> create_object(Context& context, Arguments&&... arguments) {
  const auto make = [&](GLuint name) -> Object* { return new T(name, arguments...); };
  return static_cast<T*>(context.names(T::name_space).create(make).get());
}

// glCreateBuffers and its like.
template <class T, class... Arguments>
void create_objects(Context& context, GLsizei count, GLuint* names, const Arguments&... arguments) {
  if (!check_name_count(context, count) || !names) return;
  for (GLuint& name : std::span(names, count)) name = create_object<T>(context, arguments...)->name();
}

// glIs*.
inline bool has_object(Context& context, NameSpace name_space, GLuint name) {
  return context.names(name_space).has_object(name);
}

// Any look-up that must not create. Raises nothing. Where a name space has two types, T is their base.
template <class T>
Ref<T> find_object(Context& context, GLuint name) {
  const NameTable& table = context.names(T::name_space);
  if constexpr (is_shared(T::name_space)) {
    return table.find<T>(name);
  } else {
    return static_cast<T*>(table.find_unshared(name));
  }
}

// For direct state access. Raises `error` and gives null if the name has no object.
template <class T>
Ref<T> checked_object(Context& context, GLuint name, GLenum error = GL_INVALID_OPERATION) {
  Ref<T> object = find_object<T>(context, name);
  if (!object) raise_missing_object(context, error, T::name_space, name);
  return object;
}

// The object, or null if it has been deleted: what the attribute stacks bind again.
template <class T>
Ref<T> unless_deleted(Context& context, const Ref<T>& object) {
  return object && find_object<T>(context, object->name()) == object ? object : nullptr;
}

// Whether a command accepts a name that glGen* never returned. Only older object types outside the core profile do.
enum class UnusedName : bool { rejected, allowed_outside_core };

// glBind*, for a nonzero name: the first binding creates the object T(name, arguments...). An unknown name raises
// GL_INVALID_OPERATION and gives null.
template <class T, class... Arguments>
Ref<T> find_or_create_object(Context& context, GLuint name, UnusedName unused, Arguments&&... arguments) {
  if (Ref<T> existing = find_object<T>(context, name)) [[likely]]
    return existing;
  const bool allow_unused = unused == UnusedName::allowed_outside_core && !context.is_core_profile();
  const Ref<Object> object = context.names(T::name_space).find_or_create(name, allow_unused, [&](GLuint) -> Object* {
    return new T(name, arguments...);
  });
  if (!object) raise_unknown_name(context, T::name_space, name);
  return static_cast<T*>(object.get());
}

// glBindTextures and its like. A bad name raises its error in `bind`, and the other units are still bound.
inline void bind_each(Context& context, GLuint first, GLsizei count, const GLuint* names, uint32_t unit_count,
                      void (*bind)(Context& context, uint32_t unit, GLuint name)) {
  if (!check_binding_span(context, first, count, unit_count)) return;
  for (GLsizei index = 0; index < count; ++index) bind(context, first + index, names ? names[index] : 0);
}

// glDelete*. `unbind(T&)` takes each object out of this context's bindings and bound containers; all other uses keep it
// alive (GL 4.6 core, 5.1.2).
template <class T, class Unbind>
void delete_objects(Context& context, GLsizei count, const GLuint* names, const Unbind& unbind) {
  if (!check_name_count(context, count) || !names) return;
  for (const GLuint name : std::span(names, count)) {
    if (const Ref<Object> object = context.names(T::name_space).remove(name)) unbind(static_cast<T&>(*object));
  }
}

}  // namespace tessera::gl
