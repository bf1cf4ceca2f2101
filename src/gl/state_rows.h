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

template <auto... values>
constexpr StateVariable constant_row(GLenum name) {
  return {name, [](Context&, GLuint, OutputValues out) { out.put(values...); }};
}

// `member` points into a chapter's state, at a number or at a bound object.
template <auto member>
constexpr StateVariable member_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            const auto& value = member_of(context, member);
            if constexpr (std::is_scalar_v<std::remove_cvref_t<decltype(value)>>) {
              out.put(value);
            } else {
              out.put(name_of(value));
            }
          }};
}

template <auto member, Dirty dirty>
constexpr Capability flag_row(GLenum name) {
  return {name, [](Context& context, GLuint) { return member_of(context, member); },
          [](Context& context, GLuint, bool enabled) { update(context, member_of(context, member), enabled, dirty); }};
}

}  // namespace tessera::gl
