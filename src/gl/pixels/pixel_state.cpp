#include "gl/pixels/pixel_state.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/exact_conversion.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/names.h"
#include "gl/pixels/pixel_api.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

enum class Range : uint8_t { boolean, count, alignment };

struct StoreMode {
  GLenum name;
  PixelStore PixelState::* direction;
  GLint PixelStore::* member;
  Range range;

  GLint& value(Context& context) const { return context.state<PixelState>().*direction.*member; }
};

// GL 4.6 core, tables 8.1 and 18.1.
constexpr StoreMode store_modes[] = {
    {GL_UNPACK_SWAP_BYTES, &PixelState::unpack, &PixelStore::swap_bytes, Range::boolean},
    {GL_UNPACK_LSB_FIRST, &PixelState::unpack, &PixelStore::lsb_first, Range::boolean},
    {GL_UNPACK_ROW_LENGTH, &PixelState::unpack, &PixelStore::row_length, Range::count},
    {GL_UNPACK_IMAGE_HEIGHT, &PixelState::unpack, &PixelStore::image_height, Range::count},
    {GL_UNPACK_SKIP_PIXELS, &PixelState::unpack, &PixelStore::skip_pixels, Range::count},
    {GL_UNPACK_SKIP_ROWS, &PixelState::unpack, &PixelStore::skip_rows, Range::count},
    {GL_UNPACK_SKIP_IMAGES, &PixelState::unpack, &PixelStore::skip_images, Range::count},
    {GL_UNPACK_ALIGNMENT, &PixelState::unpack, &PixelStore::alignment, Range::alignment},
    {GL_PACK_SWAP_BYTES, &PixelState::pack, &PixelStore::swap_bytes, Range::boolean},
    {GL_PACK_LSB_FIRST, &PixelState::pack, &PixelStore::lsb_first, Range::boolean},
    {GL_PACK_ROW_LENGTH, &PixelState::pack, &PixelStore::row_length, Range::count},
    {GL_PACK_IMAGE_HEIGHT, &PixelState::pack, &PixelStore::image_height, Range::count},
    {GL_PACK_SKIP_PIXELS, &PixelState::pack, &PixelStore::skip_pixels, Range::count},
    {GL_PACK_SKIP_ROWS, &PixelState::pack, &PixelStore::skip_rows, Range::count},
    {GL_PACK_SKIP_IMAGES, &PixelState::pack, &PixelStore::skip_images, Range::count},
    {GL_PACK_ALIGNMENT, &PixelState::pack, &PixelStore::alignment, Range::alignment},
    {GL_UNPACK_COMPRESSED_BLOCK_WIDTH, &PixelState::unpack, &PixelStore::block_width, Range::count},
    {GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, &PixelState::unpack, &PixelStore::block_height, Range::count},
    {GL_UNPACK_COMPRESSED_BLOCK_DEPTH, &PixelState::unpack, &PixelStore::block_depth, Range::count},
    {GL_UNPACK_COMPRESSED_BLOCK_SIZE, &PixelState::unpack, &PixelStore::block_size, Range::count},
    {GL_PACK_COMPRESSED_BLOCK_WIDTH, &PixelState::pack, &PixelStore::block_width, Range::count},
    {GL_PACK_COMPRESSED_BLOCK_HEIGHT, &PixelState::pack, &PixelStore::block_height, Range::count},
    {GL_PACK_COMPRESSED_BLOCK_DEPTH, &PixelState::pack, &PixelStore::block_depth, Range::count},
    {GL_PACK_COMPRESSED_BLOCK_SIZE, &PixelState::pack, &PixelStore::block_size, Range::count},
    {GL_PACK_INVERT_MESA, &PixelState::pack, &PixelStore::reverses_rows, Range::boolean},
    {GL_PACK_REVERSE_ROW_ORDER_ANGLE, &PixelState::pack, &PixelStore::reverses_rows, Range::boolean},
};

template <size_t... mode>
constexpr auto make_variables(std::index_sequence<mode...>) {
  return std::array{
      StateVariable{store_modes[mode].name,
                    [](Context& context, GLuint, OutputValues out) { out.put(store_modes[mode].value(context)); }}...,
      member_row<&PixelState::clamp_read_color>(GL_CLAMP_READ_COLOR),
      legacy(member_row<&PixelState::clamp_vertex_color>(GL_CLAMP_VERTEX_COLOR)),
      legacy(member_row<&PixelState::clamp_fragment_color>(GL_CLAMP_FRAGMENT_COLOR))};
}

constexpr auto pixel_variables = make_variables(std::make_index_sequence<std::size(store_modes)>());

void set_store_mode(Context& context, const StoreMode& mode, InputValues input) {
  const GLint value = mode.range == Range::boolean ? input.as_float() != 0 : input.as_int();
  if (mode.range == Range::alignment && value != 1 && value != 2 && value != 4 && value != 8) {
    return context.raise(GL_INVALID_VALUE, "param is {}, but {} must be 1, 2, 4 or 8", value, EnumName{mode.name});
  }
  if (value < 0) {
    return context.raise(GL_INVALID_VALUE, "param is {}, but {} must not be negative", value, EnumName{mode.name});
  }
  mode.value(context) = value;
}

bool clamps_drawn_colors(Context& context, GLenum mode) {
  return mode == GL_TRUE || (mode == GL_FIXED_ONLY && draws_fixed_point(context));
}

}  // namespace

std::span<const StateVariable> PixelState::variables() const { return pixel_variables; }

void PixelState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_COLOR_BUFFER_BIT | GL_ENABLE_BIT))
    saved.keep(Dirty::fixed_function, clamp_read_color, clamp_fragment_color);
  if (saved.has(GL_LIGHTING_BIT | GL_ENABLE_BIT)) saved.keep(Dirty::fixed_function, clamp_vertex_color);
}

void PixelState::describe_client_attributes(Context& context, SavedAttributes& saved) {
  if (!saved.has(GL_CLIENT_PIXEL_STORE_BIT)) return;
  saved.keep(Dirty::none, pack, unpack);
  for (const BufferTarget target : {BufferTarget::pixel_pack, BufferTarget::pixel_unpack}) {
    Ref<Buffer>& binding = context.state<BufferState>().bound[target];
    saved.on_push([&binding](Context&) {
      return [&binding, buffer = binding](Context& context) { binding = unless_deleted(context, buffer); };
    });
  }
}

void pixel_store(Context& context, GLenum pname, InputValues value) {
  for (const StoreMode& mode : store_modes) {
    if (mode.name == pname && context.admits(pname)) return set_store_mode(context, mode, value);
  }
  context.raise(GL_INVALID_ENUM, "pname is {}, which is not a pixel-store mode", EnumName{pname});
}

void clamp_color(Context& context, GLenum target, GLenum clamp) {
  const bool is_target =
      context.is_compatibility_profile()
          ? check_enum(context, "target", target, {GL_CLAMP_READ_COLOR, GL_CLAMP_VERTEX_COLOR, GL_CLAMP_FRAGMENT_COLOR})
          : check_enum(context, "target", target, {GL_CLAMP_READ_COLOR});
  if (!is_target) return;
  if (!is_one_of(clamp, {GL_TRUE, GL_FALSE, GL_FIXED_ONLY})) {
    return context.raise(GL_INVALID_ENUM, "clamp is {}, but must be GL_TRUE, GL_FALSE or GL_FIXED_ONLY",
                         EnumName{clamp});
  }
  PixelState& state = context.state<PixelState>();
  if (target == GL_CLAMP_READ_COLOR) state.clamp_read_color = clamp;
  if (target == GL_CLAMP_VERTEX_COLOR) update(context, state.clamp_vertex_color, clamp, Dirty::fixed_function);
  if (target == GL_CLAMP_FRAGMENT_COLOR) update(context, state.clamp_fragment_color, clamp, Dirty::fixed_function);
}

bool clamps_vertex_colors(Context& context) {
  return clamps_drawn_colors(context, context.state<PixelState>().clamp_vertex_color);
}

bool clamps_fragment_colors(Context& context) {
  return clamps_drawn_colors(context, context.state<PixelState>().clamp_fragment_color);
}

void put_state_color(Context& context, std::span<const float, 4> color, OutputValues out) {
  // Whether colours are clamped may depend on the framebuffer's formats, which take longer to find.
  const auto is_outside = [](float value) { return std::bit_cast<uint32_t>(value) > std::bit_cast<uint32_t>(1.0f); };
  const bool clamps = std::ranges::any_of(color, is_outside) &&
                      (context.is_es() || (context.is_compatibility_profile() && clamps_fragment_colors(context)));
  if (!clamps) return out.put_normalized(color);
  for (const float value : color) out.put_normalized(clamp_bits_to_unit(value));
}

}  // namespace tessera::gl
