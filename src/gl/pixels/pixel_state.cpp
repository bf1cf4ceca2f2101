#include "gl/pixels/pixel_state.h"

#include <array>
#include <utility>

#include "gl/context.h"
#include "gl/pixels/pixel_api.h"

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
};

template <size_t... mode>
constexpr auto make_variables(std::index_sequence<mode...>) {
  return std::array{
      StateVariable{store_modes[mode].name,
                    [](Context& context, GLuint, OutputValues out) { out.put(store_modes[mode].value(context)); }}...,
      StateVariable{GL_CLAMP_READ_COLOR, [](Context& context, GLuint, OutputValues out) {
                      out.put(context.state<PixelState>().clamp_read_color);
                    }}};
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

}  // namespace

std::span<const StateVariable> PixelState::variables() const { return pixel_variables; }

void pixel_store(Context& context, GLenum pname, InputValues value) {
  for (const StoreMode& mode : store_modes) {
    if (mode.name == pname) return set_store_mode(context, mode, value);
  }
  context.raise(GL_INVALID_ENUM, "pname is {}, which is not a pixel-store mode", EnumName{pname});
}

void clamp_color(Context& context, GLenum target, GLenum clamp) {
  if (target != GL_CLAMP_READ_COLOR) {
    return context.raise(GL_INVALID_ENUM, "target is {}, but must be GL_CLAMP_READ_COLOR", EnumName{target});
  }
  if (clamp != GL_TRUE && clamp != GL_FALSE && clamp != GL_FIXED_ONLY) {
    return context.raise(GL_INVALID_ENUM, "clamp is {}, but must be GL_TRUE, GL_FALSE or GL_FIXED_ONLY",
                         EnumName{clamp});
  }
  context.state<PixelState>().clamp_read_color = clamp;
}

}  // namespace tessera::gl
