#include "gl/pixels/image_checks.h"

#include "gl/checks.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/es_formats.h"
#include "gl/pixels/stored_image.h"

namespace tessera::gl {

bool check_extent(Context& context, const Extent& size) {
  return check_not_negative(context, "width", size.width) && check_not_negative(context, "height", size.height) &&
         check_not_negative(context, "depth", size.depth);
}

bool check_box(Context& context, const Box& box, const Box& whole, GLenum error) {
  if (!check_extent(context, box.size)) return false;
  return box.lies_within(whole) ||
         context.reject(error, "the {}x{}x{} texels at offset ({}, {}, {}) are not inside the {}x{}x{} image",
                        box.size.width, box.size.height, box.size.depth, box.x, box.y, box.z, whole.size.width,
                        whole.size.height, whole.size.depth);
}

bool check_whole_blocks(Context& context, const ImageSpec& image, const Box& box, GLenum error) {
  const auto is_aligned = [](GLint start, GLsizei length, GLsizei end, int block) {
    return start % block == 0 && (length % block == 0 || start + length == end);
  };
  const FormatInfo& info = image.format->info();
  return (is_aligned(box.x, box.size.width, image.size.width, info.block_width) &&
          is_aligned(box.y, box.size.height, image.size.height, info.block_height)) ||
         context.reject(error, "the {}x{} texels at offset ({}, {}) are not whole {}x{} blocks of {}", box.size.width,
                        box.size.height, box.x, box.y, info.block_width, info.block_height,
                        EnumName{image.format->name});
}

bool check_upload(Context& context, const ClientFormat& client, const ImageSpec& image) {
  return context.is_es() ? check_es_upload(context, client, image)
                         : check_upload_format(context, client, *image.format);
}

bool check_encodable(Context& context, const InternalFormat& format) {
  return format.is_encodable() ||
         context.reject(GL_INVALID_OPERATION, "a texture of {} takes only compressed data", EnumName{format.name});
}

bool check_sample_limit(Context& context, GLsizei samples) {
  return static_cast<uint32_t>(samples) <= render::max_samples ||
         context.reject(GL_INVALID_OPERATION, "samples is {}, but no format has more than {}", samples,
                        render::max_samples);
}

const InternalFormat* parse_renderable_format(Context& context, GLenum name) {
  const InternalFormat* format = find_internal_format(context.api(), name, InternalFormat::renderable);
  if (!format) context.raise(GL_INVALID_ENUM, "internalformat is {}, which is not a renderable format", EnumName{name});
  return format;
}

const InternalFormat* parse_compressed_format(Context& context, const char* argument, GLenum name) {
  const InternalFormat* format = find_internal_format(context.api(), name, InternalFormat::texture);
  if (format && format->is_compressed()) return format;
  context.raise(GL_INVALID_ENUM, "{} is {}, which is not a specific compressed format", argument, EnumName{name});
  return nullptr;
}

}  // namespace tessera::gl
