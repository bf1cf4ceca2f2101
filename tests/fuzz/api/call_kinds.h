#pragma once

// The kinds of argument that commands of several chapters take.
#include "call_arguments.h"

namespace tessera::fuzz {

using enum Kind::Form;

inline const Kind name{{1, 2, 3, 4, 0}};
inline const Kind names{{1, 2, 3, 4, 0}, list};
inline const Kind zero{{0}};
inline const Kind one{{1}, tame_number};
inline const Kind flag{{0, 1}};
inline const Kind small{{0, 0, 0, 1, 2, 3}};
inline const Kind few{{1, 2, 3, 0}, tame_number};
inline const Kind place{{0, 0, 0, 1, 4, 5, 64}};
inline const Kind size{{4, 4, 8, 1, 6, 0, 16, 70}};
inline const Kind samples{{0, 2, 4, 8}};
inline const Kind bytes{{8, 16, 32, 64, 4096, 0}};
inline const Kind client{{}, memory};
inline const Kind results{{}, output};
inline const Kind unpacked{{GL_PIXEL_UNPACK_BUFFER_BINDING}, pixels};
inline const Kind packed{{GL_PIXEL_PACK_BUFFER_BINDING}, pixels};
inline const Kind target{{GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP,
                          GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_1D, GL_TEXTURE_1D_ARRAY,
                          GL_TEXTURE_RECTANGLE, GL_TEXTURE_BUFFER, GL_TEXTURE_2D_MULTISAMPLE,
                          GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_PROXY_TEXTURE_3D, GL_RENDERBUFFER}};
inline const Kind stored{{GL_RGBA8,
                          GL_RGBA8,
                          GL_RGBA,
                          GL_R8,
                          GL_RGB8,
                          GL_SRGB8_ALPHA8,
                          GL_RGB565,
                          GL_RGBA32F,
                          GL_R32UI,
                          GL_RG32UI,
                          GL_RGB9_E5,
                          GL_LUMINANCE8,
                          GL_DEPTH_COMPONENT16,
                          GL_DEPTH24_STENCIL8,
                          GL_STENCIL_INDEX8,
                          GL_COMPRESSED_RED_RGTC1,
                          GL_COMPRESSED_SIGNED_RED_RGTC1,
                          GL_COMPRESSED_RGBA_BPTC_UNORM,
                          GL_COMPRESSED_RGB8_ETC2,
                          GL_COMPRESSED_RGBA_ASTC_6x5_KHR}};
inline const Kind format{{GL_RGBA, GL_RGBA, GL_RGB, GL_RED, GL_BGRA, GL_RED_INTEGER, GL_LUMINANCE, GL_DEPTH_COMPONENT,
                          GL_STENCIL_INDEX, GL_DEPTH_STENCIL}};
inline const Kind type{{GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_FLOAT, GL_UNSIGNED_INT, GL_SHORT,
                        GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_INT_24_8, GL_BITMAP}};
inline const Kind buffer_target{{GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,
                                 GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}};

inline const Kind primitive{{GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINES, GL_POINTS, GL_TRIANGLES_ADJACENCY, GL_PATCHES,
                             GL_LINE_LOOP, GL_QUADS, GL_POLYGON}};
inline const Kind vertices{{3, 6, 64, 0}, tame_number};
inline const Kind real{{4, 0, 2, -4, 1, -2, 12, 100}, quarters};
inline const Kind reals{real.values, float_list};
inline const Kind face{{GL_FRONT_AND_BACK, GL_FRONT, GL_BACK}};
inline const Kind comparison{{GL_LESS, GL_ALWAYS, GL_EQUAL, GL_GEQUAL}};

}  // namespace tessera::fuzz
