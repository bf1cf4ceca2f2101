#pragma once

// Short ways to write the commonest rows of the state tables, and the commands that change their state.
#include <type_traits>

#include "gl/context.h"

namespace tessera::gl {

template <class State, class T>
T& member_of(Context& context, T State::* member) {
  return context.state<State>().*member;
}

// Stores a value. Programs often set what is already set, and that must not cost the next draw anything.
template <class T>
void update(Context& context, T& state, const std::type_identity_t<T>& value, Dirty dirty) {
  if (state == value) return;
  state = value;
  context.mark_dirty(dirty);
}

// The product keeps an unsigned limit from being taken for an enum.
template <auto... values>
constexpr StateVariable constant_row(GLenum name) {
  return {name, [](Context&, GLuint, OutputValues out) { out.put(values * int64_t{1}...); }};
}

// `value` is a number or a bound object.
template <class T>
void put_state(OutputValues& out, const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    out.put(value);
  } else {
    out.put(name_of(value));
  }
}

// `member` points into a chapter's state.
template <auto member>
constexpr StateVariable member_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) { put_state(out, member_of(context, member)); }};
}

template <auto member, Dirty dirty>
constexpr Capability flag_row(GLenum name) {
  return {name, [](Context& context, GLuint) { return member_of(context, member); },
          [](Context& context, GLuint, bool enabled) { update(context, member_of(context, member), enabled, dirty); }};
}

}  // namespace tessera::gl
