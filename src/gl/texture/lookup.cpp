#include "gl/texture/lookup.h"

#include "gl/context.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {

TextureFace find_bound_texture(Context& context, GLenum name, FunctionRef<bool(const ImageTarget&)> accepts) {
  const std::optional<ImageTarget> target = parse_target(context, name);
  if (!target || !accepts(*target)) {
    context.raise(GL_INVALID_ENUM, "target is {}, which is not a texture target that this command takes",
                  EnumName{name});
    return {};
  }
  TextureState& state = context.state<TextureState>();
  return {target->is_proxy() ? &state.proxy(target->target) : &state.bound(target->target), target->face};
}

bool check_level(Context& context, const TargetInfo& target, GLint level) {
  return static_cast<uint32_t>(level) < target.max_levels() ||
         context.reject(GL_INVALID_VALUE, "level is {}, but must be from 0 to {} for {}", level,
                        target.max_levels() - 1, EnumName{target.name});
}

}  // namespace tessera::gl
