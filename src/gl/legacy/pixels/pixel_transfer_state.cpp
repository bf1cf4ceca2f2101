#include "gl/legacy/pixels/pixel_transfer_state.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/pixels/pixel_transfer_api.h"
#include "gl/pixels/client_pixels.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

using State = PixelTransferState;

// The names of the scale and the bias of red, green, blue, alpha and depth.
constexpr std::array<GLenum, 10> scaling_names = {GL_RED_SCALE,   GL_RED_BIAS,  GL_GREEN_SCALE, GL_GREEN_BIAS,
                                                  GL_BLUE_SCALE,  GL_BLUE_BIAS, GL_ALPHA_SCALE, GL_ALPHA_BIAS,
                                                  GL_DEPTH_SCALE, GL_DEPTH_BIAS};

float& scaling_value(State& state, size_t index) {
  State::Scaling& scaling = index / 2 < state.color.size() ? state.color[index / 2] : state.depth;
  return index % 2 == 0 ? scaling.scale : scaling.bias;
}

template <size_t... scaling, GLenum... map>
constexpr auto make_variables(std::index_sequence<scaling...>, std::integer_sequence<GLenum, map...>) {
  return std::array{
      StateVariable{scaling_names[scaling],
                    [](Context& context, GLuint, OutputValues out) {
                      out.put(scaling_value(context.state<State>(), scaling));
                    }}...,
      StateVariable{GL_PIXEL_MAP_I_TO_I_SIZE + map,
                    [](Context& context, GLuint, OutputValues out) {
                      out.put(context.state<State>().map(GL_PIXEL_MAP_I_TO_I + map).size());
                    }}...,
      member_row<&State::index_shift>(GL_INDEX_SHIFT),
      member_row<&State::index_offset>(GL_INDEX_OFFSET),
      member_row<&State::maps_color>(GL_MAP_COLOR),
      member_row<&State::maps_stencil>(GL_MAP_STENCIL),
      member_row<&State::zoom_x>(GL_ZOOM_X),
      member_row<&State::zoom_y>(GL_ZOOM_Y),
      constant_row<max_pixel_map_size>(GL_MAX_PIXEL_MAP_TABLE),
  };
}

constexpr auto transfer_variables =
    make_variables(std::make_index_sequence<scaling_names.size()>(),
                   std::make_integer_sequence<GLenum, std::tuple_size_v<decltype(State::maps)>>());

bool check_map(Context& context, GLenum map) {
  return (map >= GL_PIXEL_MAP_I_TO_I && map <= GL_PIXEL_MAP_A_TO_A) ||
         context.reject(GL_INVALID_ENUM, "map is {}, which is not a pixel map", EnumName{map});
}

bool takes_indices(GLenum map) { return map <= GL_PIXEL_MAP_I_TO_A; }
bool gives_indices(GLenum map) { return map <= GL_PIXEL_MAP_S_TO_S; }

// The application's side of a map: one row of pixels, which the pixel-store modes do not apply to.
std::optional<render::Pixels> locate_entries(Context& context, Direction direction, GLenum map, size_t size,
                                             GLenum type, ClientMemory values) {
  const uint8_t bytes = type == GL_UNSIGNED_SHORT ? 2 : 4;
  std::optional<render::Pixels> entries = locate_array(context, direction, size, bytes, values);
  if (!entries || is_null(*entries)) return std::nullopt;
  const Encoding of_integers = gives_indices(map) ? Encoding::uint : Encoding::unorm;
  entries->layout = TexelLayout::array(type == GL_FLOAT ? Encoding::floating : of_integers, "r", 8 * bytes);
  return entries;
}

void convert_entries(Context& context, GLenum map, size_t size, const render::Pixels& to, const render::Pixels& from) {
  const bool keeps_fractions = to.layout == from.layout;
  const Aspect aspect = gives_indices(map) && !keeps_fractions ? Aspect::stencil : Aspect::color;
  render::convert_pixels(context.recorder(), to, from, {static_cast<uint32_t>(size), 1, 1}, aspect,
                         !gives_indices(map));
}

render::Pixels as_pixels(std::span<const float> entries) {
  return {.start = reinterpret_cast<uintptr_t>(entries.data()), .layout = format_info(Format::r32f).layout};
}

}  // namespace

std::span<const StateVariable> State::variables() const { return transfer_variables; }

void State::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_PIXEL_MODE_BIT))
    saved.keep(Dirty::none, color, depth, index_shift, index_offset, maps_color, maps_stencil, zoom_x, zoom_y);
}

const State* State::of(Context& context) {
  return context.is_compatibility_profile() ? &context.state<State>() : nullptr;
}

bool State::affects(Aspect aspect) const {
  if (aspect == Aspect::color) return maps_color || color != kernels::ColorScaling{};
  return aspect == Aspect::depth ? depth != Scaling{} : maps_stencil || index_shift != 0 || index_offset != 0;
}

std::span<const float> State::map(GLenum name) const {
  static constexpr float initial[] = {0};
  const std::vector<float>& entries = maps[name - GL_PIXEL_MAP_I_TO_I];
  return entries.empty() ? std::span(initial) : std::span(entries);
}

void pixel_transfer(Context& context, GLenum pname, InputValues value) {
  State& state = context.state<State>();
  if (const auto name = std::ranges::find(scaling_names, pname); name != scaling_names.end()) {
    scaling_value(state, name - scaling_names.begin()) = value.as_float();
    return;
  }
  switch (pname) {
    case GL_INDEX_SHIFT: state.index_shift = value.as_int(); break;
    case GL_INDEX_OFFSET: state.index_offset = value.as_int(); break;
    case GL_MAP_COLOR: state.maps_color = value.as_float() != 0; break;
    case GL_MAP_STENCIL: state.maps_stencil = value.as_float() != 0; break;
    default: context.raise(GL_INVALID_ENUM, "pname is {}, which is not a pixel-transfer mode", EnumName{pname});
  }
}

void pixel_zoom(Context& context, GLfloat x_factor, GLfloat y_factor) {
  context.state<State>().zoom_x = x_factor;
  context.state<State>().zoom_y = y_factor;
}

void pixel_map(Context& context, GLenum map, GLsizei size, GLenum type, const void* values) {
  if (!check_map(context, map)) return;
  if (size < 1 || size > max_pixel_map_size) {
    return context.raise(GL_INVALID_VALUE, "mapsize is {}, but must be from 1 to {}", size, max_pixel_map_size);
  }
  if (takes_indices(map) && !std::has_single_bit(static_cast<uint32_t>(size))) {
    return context.raise(GL_INVALID_VALUE, "mapsize is {}, but must be a power of two for {}", size, EnumName{map});
  }
  const std::optional<render::Pixels> from = locate_entries(context, Direction::unpack, map, size, type, values);
  if (!from) return;
  std::vector<float> entries(size);
  convert_entries(context, map, size, as_pixels(entries), *from);
  context.state<State>().maps[map - GL_PIXEL_MAP_I_TO_I] = std::move(entries);
}

void get_pixel_map(Context& context, GLenum map, GLenum type, ClientMemory values) {
  if (!check_map(context, map)) return;
  const std::span<const float> entries = context.state<State>().map(map);
  if (const auto to = locate_entries(context, Direction::pack, map, entries.size(), type, values)) {
    convert_entries(context, map, entries.size(), *to, as_pixels(entries));
  }
}

}  // namespace tessera::gl
