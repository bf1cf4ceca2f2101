#pragma once

// Short ways to write the commonest rows of the state tables, and the commands that change their state.
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "gl/context.h"

namespace tessera::gl {

template <class State, class T>
T& member_of(Context& context, T State::* member) {
  return context.state<State>().*member;
}

// Draws the vertices that are waiting in the batch of immediate mode, or the bitmaps in theirs. Most entry points do so
// before they run: see generator/display_lists.py.
void flush_vertices(Context& context);

// Call before state changes, so that a waiting batch is drawn with what it was given under. A batch reads no arrays,
// and follows the current attributes by itself.
inline void begin_change(Context& context, Dirty dirty) {
  const bool affects_batch = (dirty | Dirty::vertex_array) != Dirty::vertex_array;
  if (affects_batch && context.mode().has_batch && !context.mode().in_primitive) [[unlikely]]
    flush_vertices(context);
  context.mark_dirty(dirty);
}

// Stores a value. Programs often set what is already set, and that must neither end a batch nor cost the next draw
// anything.
template <class T>
void update(Context& context, T& state, const std::type_identity_t<T>& value, Dirty dirty) {
  if (state == value) return;
  begin_change(context, dirty);
  state = value;
}

// The same for one bit of a set.
template <std::unsigned_integral Bits>
void update_bit(Context& context, Bits& bits, uint32_t index, bool is_set, Dirty dirty) {
  update(context, bits, static_cast<Bits>((bits & ~(1u << index)) | uint32_t{is_set} << index), dirty);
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

// One of a run of capabilities, such as GL_LIGHT0 + `index`, that `member` has a bit each for.
template <auto member, Dirty dirty, uint32_t index>
constexpr Capability bit_row(GLenum first) {
  return {first + index, [](Context& context, GLuint) { return (member_of(context, member) >> index & 1) != 0; },
          [](Context& context, GLuint, bool enabled) {
            update_bit(context, member_of(context, member), index, enabled, dirty);
          }};
}

}  // namespace tessera::gl
