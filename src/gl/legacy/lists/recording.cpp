#include "gl/legacy/lists/recording.h"

#include <algorithm>
#include <optional>

#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/legacy/lists/list_state.h"
#include "gl/pixels/client_pixels.h"
#include "gl/pixels/stored_image.h"
#include "gl/texture/target.h"
#include "render/image.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// The largest image, with a border. Beyond it the size is an error, and may not be that of any memory.
bool is_plausible(const Extent& size) {
  return !size.is_negative() && !size.is_empty() &&
         std::max({size.width, size.height, size.depth}) <= static_cast<GLsizei>(render::max_image_size + 2);
}

const void* advanced(const void* data, uintptr_t bytes) {
  return reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(data) + bytes);
}

Extent extent_of(std::initializer_list<GLsizei> dimensions) {
  std::array<GLsizei, 3> sizes = {1, 1, 1};
  std::ranges::copy(dimensions, sizes.begin());
  return {sizes[0], sizes[1], sizes[2]};
}

// What the pixel-store modes skip is not copied, so the pointer lies that far before the copy.
const void* keep_located(Context& context, const void* data, const render::Pixels& place, size_t byte_count) {
  if (is_null(place)) return nullptr;
  const uintptr_t skipped = place.start - reinterpret_cast<uintptr_t>(data);
  const void* copy = keep_unpacked_bytes(context, advanced(data, skipped), static_cast<int64_t>(byte_count));
  return copy ? advanced(copy, -skipped) : nullptr;
}

}  // namespace

void add_call(Context& context, Unpacks unpacks, Replay replay, AnyCommand command,
              std::span<const uint64_t> arguments) {
  DisplayList& list = *context.state<ListState>().open_list;
  CallStep call = {replay, command, static_cast<const uint64_t*>(list.keep(std::as_bytes(arguments)))};
  if (unpacks == Unpacks::yes) {
    call.unpack =
        static_cast<const PixelStore*>(list.keep(std::as_bytes(std::span(&context.state<PixelState>().unpack, 1))));
  }
  add_to_list(context, call);
}

const void* keep_bytes(Context& context, const void* data, int64_t size) {
  if (!data || size <= 0) return nullptr;
  return context.state<ListState>().open_list->keep({static_cast<const std::byte*>(data), static_cast<size_t>(size)});
}

const void* keep_unpacked_bytes(Context& context, const void* data, int64_t size) {
  const Buffer* buffer = context.state<BufferState>().bound[BufferTarget::pixel_unpack].get();
  if (!buffer || size <= 0) return keep_bytes(context, data, size);
  const auto offset = reinterpret_cast<uintptr_t>(data);
  const Ref<render::BufferStorage> storage = context.recorder().hold_storage(buffer->storage());
  if (buffer->is_mapped_exclusively() || !storage->contains(offset, size)) {
    context.raise(GL_INVALID_OPERATION, "buffer {}, bound to GL_PIXEL_UNPACK_BUFFER, is mapped or too small",
                  buffer->name());
    return nullptr;
  }
  context.recorder().wait_until_idle(*storage, render::Access::read);
  return keep_bytes(context, storage->data() + offset, size);
}

const GLubyte* keep_bitmap(Context& context, GLsizei width, GLsizei height, const void* data) {
  return static_cast<const GLubyte*>(keep_image(context, {width, height}, GL_COLOR_INDEX, GL_BITMAP, data));
}

const void* keep_image(Context& context, std::initializer_list<GLsizei> dimensions, GLenum format, GLenum type,
                       const void* data) {
  const Extent size = extent_of(dimensions);
  if (!is_plausible(size) || !is_client_format(context, format, type)) return nullptr;
  const ClientFormat client = *parse_client_format(context, format, type);
  const auto pixels =
      locate_pixels(context, Direction::unpack, client, static_cast<int>(dimensions.size()), size, data);
  return pixels ? keep_located(context, data, pixels->place, pixels->byte_count) : nullptr;
}

const void* keep_blocks(Context& context, std::initializer_list<GLsizei> dimensions, GLenum format_name,
                        GLsizei image_size, const void* data) {
  const Extent size = extent_of(dimensions);
  const InternalFormat* format = find_internal_format(context.api(), format_name, InternalFormat::texture);
  if (!is_plausible(size) || !format || compressed_size(*format, size) != static_cast<uint64_t>(image_size))
    return nullptr;
  const auto blocks =
      locate_blocks(context, Direction::unpack, *format, static_cast<int>(dimensions.size()), size, data);
  return blocks ? keep_located(context, data, blocks->place, blocks->byte_count) : nullptr;
}

int64_t parameter_count(GLenum name) {
  if (is_one_of(name, {GL_SPOT_DIRECTION, GL_COLOR_INDEXES, GL_POINT_DISTANCE_ATTENUATION})) return 3;
  const bool is_vector =
      is_one_of(name, {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_AMBIENT_AND_DIFFUSE, GL_POSITION,
                       GL_LIGHT_MODEL_AMBIENT, GL_FOG_COLOR, GL_TEXTURE_ENV_COLOR, GL_OBJECT_PLANE, GL_EYE_PLANE,
                       GL_TEXTURE_BORDER_COLOR, GL_TEXTURE_SWIZZLE_RGBA, GL_COLOR});
  return is_vector ? 4 : 1;
}

bool is_proxy_target(const Context& context, GLenum name) {
  const std::optional<ImageTarget> target = parse_target(context, name);
  return target && target->is_proxy();
}

}  // namespace tessera::gl
