#include "gl/pixels/image_checks.h"

#include "gl/checks.h"
#include "render/image.h"

namespace tessera::gl {

bool check_extent(Context& context, const Extent& size) {
  return check_not_negative(context, "width", size.width) && check_not_negative(context, "height", size.height) &&
         check_not_negative(context, "depth", size.depth);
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
