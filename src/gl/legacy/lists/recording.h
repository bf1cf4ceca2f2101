#pragma once

// What the generated entry points record their calls with. A list replays a call through the same entry point.
#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>

#include "gl/types.h"

namespace tessera::gl {

using AnyCommand = void (*)();
using Replay = void (*)(AnyCommand command, const uint64_t* arguments);

// Whether a call's data is to be read under the pixel-store modes of the time when it was recorded.
enum class Unpacks : bool { no, yes };

void add_call(Context& context, Unpacks unpacks, Replay replay, AnyCommand command,
              std::span<const uint64_t> arguments);

template <class To, class From>
To copy_bits(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

template <class... Parameters>
void replay_call(AnyCommand command, [[maybe_unused]] const uint64_t* arguments) {
  [&]<size_t... index>(std::index_sequence<index...>) {
    reinterpret_cast<void (*)(Parameters...)>(command)(copy_bits<Parameters>(arguments[index])...);
  }(std::index_sequence_for<Parameters...>{});
}

template <class... Parameters>
[[gnu::noinline]] void record_call(Context& context, Unpacks unpacks, void (*command)(Parameters...),
                                   std::type_identity_t<Parameters>... arguments) {
  const std::array<uint64_t, sizeof...(Parameters)> words = {copy_bits<uint64_t>(arguments)...};
  add_call(context, unpacks, replay_call<Parameters...>, reinterpret_cast<AnyCommand>(command), words);
}

// These copy the data of a call into the list, and return the pointer to call with. Bad sizes and formats copy nothing,
// and the command reports them when it runs.
const void* keep_bytes(Context& context, const void* data, int64_t size);
const void* keep_unpacked_bytes(Context& context, const void* data, int64_t size);  // Maybe from the unpack buffer.
const void* keep_image(Context& context, std::initializer_list<GLsizei> size, GLenum format, GLenum type,
                       const void* data);
const void* keep_blocks(Context& context, std::initializer_list<GLsizei> size, GLenum format, GLsizei image_size,
                        const void* data);
const GLubyte* keep_bitmap(Context& context, GLsizei width, GLsizei height, const void* data);

template <class T>
inline constexpr int64_t element_size = sizeof(std::conditional_t<std::is_void_v<T>, char, T>);

template <class T>
const T* keep_array(Context& context, const T* data, int64_t count) {
  return static_cast<const T*>(keep_bytes(context, data, count * element_size<T>));
}

template <class T>
const T* keep_unpacked(Context& context, const T* data, int64_t count) {
  return static_cast<const T*>(keep_unpacked_bytes(context, data, count * element_size<T>));
}

// The lengths that gl.xml leaves to the specification.
int64_t parameter_count(GLenum name);
int64_t control_point_count(GLenum target, GLint stride, GLint order, GLint second_stride = 0, GLint second_order = 1);
int64_t list_name_bytes(GLsizei count, GLenum type);

// Commands on these run at once.
bool is_proxy_target(const Context& context, GLenum target);

}  // namespace tessera::gl
