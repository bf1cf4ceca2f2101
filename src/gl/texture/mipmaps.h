#pragma once

#include <cstdint>

namespace tessera::gl {

class Context;
class Texture;
struct InternalFormat;

bool can_generate_mipmaps(const Context& context, const InternalFormat& format);

// Every command that changes texels ends with this, which carries out GL_GENERATE_MIPMAP.
void note_new_texels(Context& context, Texture& texture, uint32_t level);

}  // namespace tessera::gl
