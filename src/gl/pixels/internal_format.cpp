#include "gl/pixels/internal_format.h"

#include <algorithm>
#include <array>

#include "base/check.h"

namespace tessera::gl {
namespace {

using enum InternalFormat::Trait;
constexpr uint8_t plain = sized | texture | renderable;

// GL 4.6 core, tables 8.11 to 8.14 and 8.16. The first row with a given storage is the one that it has exactly.
constexpr InternalFormat formats[] = {
    {GL_R8, GL_RED, Format::r8, plain | buffer_texture},
    {GL_RG8, GL_RG, Format::rg8, plain | buffer_texture},
    {GL_RGB8, GL_RGB, Format::rgb8, plain},
    {GL_RGBA8, GL_RGBA, Format::rgba8, plain | buffer_texture},
    {GL_R16, GL_RED, Format::r16, plain | buffer_texture},
    {GL_RG16, GL_RG, Format::rg16, plain | buffer_texture},
    {GL_RGB16, GL_RGB, Format::rgb16, plain},
    {GL_RGBA16, GL_RGBA, Format::rgba16, plain | buffer_texture},
    {GL_R8_SNORM, GL_RED, Format::r8_snorm, plain},
    {GL_RG8_SNORM, GL_RG, Format::rg8_snorm, plain},
    {GL_RGB8_SNORM, GL_RGB, Format::rgb8_snorm, plain},
    {GL_RGBA8_SNORM, GL_RGBA, Format::rgba8_snorm, plain},
    {GL_R16_SNORM, GL_RED, Format::r16_snorm, plain},
    {GL_RG16_SNORM, GL_RG, Format::rg16_snorm, plain},
    {GL_RGB16_SNORM, GL_RGB, Format::rgb16_snorm, plain},
    {GL_RGBA16_SNORM, GL_RGBA, Format::rgba16_snorm, plain},
    {GL_R16F, GL_RED, Format::r16f, plain | buffer_texture},
    {GL_RG16F, GL_RG, Format::rg16f, plain | buffer_texture},
    {GL_RGB16F, GL_RGB, Format::rgb16f, plain},
    {GL_RGBA16F, GL_RGBA, Format::rgba16f, plain | buffer_texture},
    {GL_R32F, GL_RED, Format::r32f, plain | buffer_texture},
    {GL_RG32F, GL_RG, Format::rg32f, plain | buffer_texture},
    {GL_RGB32F, GL_RGB, Format::rgb32f, plain | buffer_texture},
    {GL_RGBA32F, GL_RGBA, Format::rgba32f, plain | buffer_texture},
    {GL_R8UI, GL_RED, Format::r8ui, plain | buffer_texture},
    {GL_RG8UI, GL_RG, Format::rg8ui, plain | buffer_texture},
    {GL_RGB8UI, GL_RGB, Format::rgb8ui, plain},
    {GL_RGBA8UI, GL_RGBA, Format::rgba8ui, plain | buffer_texture},
    {GL_R8I, GL_RED, Format::r8i, plain | buffer_texture},
    {GL_RG8I, GL_RG, Format::rg8i, plain | buffer_texture},
    {GL_RGB8I, GL_RGB, Format::rgb8i, plain},
    {GL_RGBA8I, GL_RGBA, Format::rgba8i, plain | buffer_texture},
    {GL_R16UI, GL_RED, Format::r16ui, plain | buffer_texture},
    {GL_RG16UI, GL_RG, Format::rg16ui, plain | buffer_texture},
    {GL_RGB16UI, GL_RGB, Format::rgb16ui, plain},
    {GL_RGBA16UI, GL_RGBA, Format::rgba16ui, plain | buffer_texture},
    {GL_R16I, GL_RED, Format::r16i, plain | buffer_texture},
    {GL_RG16I, GL_RG, Format::rg16i, plain | buffer_texture},
    {GL_RGB16I, GL_RGB, Format::rgb16i, plain},
    {GL_RGBA16I, GL_RGBA, Format::rgba16i, plain | buffer_texture},
    {GL_R32UI, GL_RED, Format::r32ui, plain | buffer_texture},
    {GL_RG32UI, GL_RG, Format::rg32ui, plain | buffer_texture},
    {GL_RGB32UI, GL_RGB, Format::rgb32ui, plain | buffer_texture},
    {GL_RGBA32UI, GL_RGBA, Format::rgba32ui, plain | buffer_texture},
    {GL_R32I, GL_RED, Format::r32i, plain | buffer_texture},
    {GL_RG32I, GL_RG, Format::rg32i, plain | buffer_texture},
    {GL_RGB32I, GL_RGB, Format::rgb32i, plain | buffer_texture},
    {GL_RGBA32I, GL_RGBA, Format::rgba32i, plain | buffer_texture},
    {GL_SRGB8, GL_RGB, Format::srgb8, plain},
    {GL_SRGB8_ALPHA8, GL_RGBA, Format::srgb8_alpha8, plain},
    {GL_SR8_EXT, GL_RED, Format::sr8, sized | texture},
    {GL_SRG8_EXT, GL_RG, Format::srg8, sized | texture},
    {GL_BGRA8_EXT, GL_RGBA, Format::rgba8, plain, es_apis},
    {GL_BGRA_EXT, GL_RGBA, Format::rgba8, plain, es_apis},
    {GL_RGB565, GL_RGB, Format::rgb565, plain},
    {GL_RGBA4, GL_RGBA, Format::rgba4, plain},
    {GL_RGB5_A1, GL_RGBA, Format::rgb5_a1, plain},
    {GL_RGB10, GL_RGB, Format::rgb10, plain},
    {GL_RGB10_A2, GL_RGBA, Format::rgb10_a2, plain},
    {GL_RGB10_A2UI, GL_RGBA, Format::rgb10_a2ui, plain},
    {GL_R11F_G11F_B10F, GL_RGB, Format::r11f_g11f_b10f, plain},
    {GL_RGB9_E5, GL_RGB, Format::rgb9_e5, sized | texture},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, Format::depth16, plain},
    {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, Format::depth24, plain},
    {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, Format::depth32f, plain},
    {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, Format::depth24, plain},
    {GL_DEPTH32F_STENCIL8, GL_DEPTH_STENCIL, Format::depth32f, plain},
    {GL_STENCIL_INDEX8, GL_STENCIL_INDEX, Format::stencil8, plain},

    // Sizes that the specification lets us change.
    {GL_R3_G3_B2, GL_RGB, Format::rgb8, plain | approximate},
    {GL_RGB4, GL_RGB, Format::rgb8, plain | approximate},
    {GL_RGB5, GL_RGB, Format::rgb565, plain | approximate},
    {GL_RGB12, GL_RGB, Format::rgb16, plain | approximate},
    {GL_RGBA2, GL_RGBA, Format::rgba4, plain | approximate},
    {GL_RGBA12, GL_RGBA, Format::rgba16, plain | approximate},
    {GL_DEPTH_COMPONENT32, GL_DEPTH_COMPONENT, Format::depth24, plain | approximate},
    {GL_STENCIL_INDEX1, GL_STENCIL_INDEX, Format::stencil8, sized | renderable | approximate},
    {GL_STENCIL_INDEX4, GL_STENCIL_INDEX, Format::stencil8, sized | renderable | approximate},
    {GL_STENCIL_INDEX16, GL_STENCIL_INDEX, Format::stencil8, sized | renderable | approximate},

    // Unsized.
    {GL_RED, GL_RED, Format::r8, texture | renderable},
    {GL_RG, GL_RG, Format::rg8, texture | renderable},
    {GL_RGB, GL_RGB, Format::rgb8, texture | renderable},
    {GL_RGBA, GL_RGBA, Format::rgba8, texture | renderable},
    {GL_RED_SNORM, GL_RED, Format::r8_snorm, texture | renderable},
    {GL_RG_SNORM, GL_RG, Format::rg8_snorm, texture | renderable},
    {GL_RGB_SNORM, GL_RGB, Format::rgb8_snorm, texture | renderable},
    {GL_RGBA_SNORM, GL_RGBA, Format::rgba8_snorm, texture | renderable},
    {GL_SRGB, GL_RGB, Format::srgb8, texture | renderable},
    {GL_SRGB_ALPHA, GL_RGBA, Format::srgb8_alpha8, texture | renderable},
    {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, Format::depth24, texture | renderable},
    {GL_DEPTH_STENCIL, GL_DEPTH_STENCIL, Format::depth24, texture | renderable},
    {GL_STENCIL_INDEX, GL_STENCIL_INDEX, Format::stencil8, texture | renderable},

    // Compressed.
    {GL_COMPRESSED_RED_RGTC1, GL_RED, Format::rgtc1, sized | texture},
    {GL_COMPRESSED_SIGNED_RED_RGTC1, GL_RED, Format::rgtc1_snorm, sized | texture},
    {GL_COMPRESSED_RG_RGTC2, GL_RG, Format::rgtc2, sized | texture},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, GL_RG, Format::rgtc2_snorm, sized | texture},
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_RGB, Format::dxt1_rgb, sized | texture | general_purpose},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_RGBA, Format::dxt1_rgba, sized | texture},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_RGBA, Format::dxt3, sized | texture | general_purpose},
    {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_RGBA, Format::dxt5, sized | texture | general_purpose},
    {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_RGB, Format::dxt1_srgb, sized | texture},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, GL_RGBA, Format::dxt1_srgb_alpha, sized | texture},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_RGBA, Format::dxt3_srgb, sized | texture},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, GL_RGBA, Format::dxt5_srgb, sized | texture},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_RGBA, Format::bptc, sized | texture},
    {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, GL_RGBA, Format::bptc_srgb, sized | texture},
    {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, GL_RGB, Format::bptc_float, sized | texture},
    {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, GL_RGB, Format::bptc_ufloat, sized | texture},
    {GL_COMPRESSED_RGB8_ETC2, GL_RGB, Format::etc2_rgb, sized | texture | general_purpose},
    {GL_COMPRESSED_SRGB8_ETC2, GL_RGB, Format::etc2_srgb, sized | texture | general_purpose},
    {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_RGBA, Format::etc2_rgb_a1, sized | texture | general_purpose},
    {GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, GL_RGBA, Format::etc2_srgb_a1, sized | texture | general_purpose},
    {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_RGBA, Format::etc2_rgba, sized | texture | general_purpose},
    {GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, GL_RGBA, Format::etc2_srgb_alpha, sized | texture | general_purpose},
    {GL_COMPRESSED_R11_EAC, GL_RED, Format::eac_r11, sized | texture | general_purpose},
    {GL_COMPRESSED_SIGNED_R11_EAC, GL_RED, Format::eac_r11_snorm, sized | texture | general_purpose},
    {GL_COMPRESSED_RG11_EAC, GL_RG, Format::eac_rg11, sized | texture | general_purpose},
    {GL_COMPRESSED_SIGNED_RG11_EAC, GL_RG, Format::eac_rg11_snorm, sized | texture | general_purpose},
    {GL_ETC1_RGB8_OES, GL_RGB, Format::etc2_rgb, sized | texture | approximate, es_apis},
    {GL_COMPRESSED_RGBA_ASTC_4x4, GL_RGBA, Format::astc_4x4, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_5x4, GL_RGBA, Format::astc_5x4, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_5x5, GL_RGBA, Format::astc_5x5, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_6x5, GL_RGBA, Format::astc_6x5, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_6x6, GL_RGBA, Format::astc_6x6, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_8x5, GL_RGBA, Format::astc_8x5, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_8x6, GL_RGBA, Format::astc_8x6, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_8x8, GL_RGBA, Format::astc_8x8, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_10x5, GL_RGBA, Format::astc_10x5, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_10x6, GL_RGBA, Format::astc_10x6, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_10x8, GL_RGBA, Format::astc_10x8, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_10x10, GL_RGBA, Format::astc_10x10, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_12x10, GL_RGBA, Format::astc_12x10, sized | texture},
    {GL_COMPRESSED_RGBA_ASTC_12x12, GL_RGBA, Format::astc_12x12, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4, GL_RGBA, Format::astc_4x4_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_5x4, GL_RGBA, Format::astc_5x4_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_5x5, GL_RGBA, Format::astc_5x5_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x5, GL_RGBA, Format::astc_6x5_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6, GL_RGBA, Format::astc_6x6_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x5, GL_RGBA, Format::astc_8x5_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x6, GL_RGBA, Format::astc_8x6_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8, GL_RGBA, Format::astc_8x8_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x5, GL_RGBA, Format::astc_10x5_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x6, GL_RGBA, Format::astc_10x6_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x8, GL_RGBA, Format::astc_10x8_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x10, GL_RGBA, Format::astc_10x10_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x10, GL_RGBA, Format::astc_12x10_srgb, sized | texture},
    {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12, GL_RGBA, Format::astc_12x12_srgb, sized | texture},
    {GL_COMPRESSED_LUMINANCE_LATC1_EXT, GL_LUMINANCE, Format::rgtc1, sized | texture, compatibility_only},
    {GL_COMPRESSED_SIGNED_LUMINANCE_LATC1_EXT, GL_LUMINANCE, Format::rgtc1_snorm, sized | texture, compatibility_only},
    {GL_COMPRESSED_LUMINANCE_ALPHA_LATC2_EXT, GL_LUMINANCE_ALPHA, Format::latc2, sized | texture, compatibility_only},
    {GL_COMPRESSED_SIGNED_LUMINANCE_ALPHA_LATC2_EXT, GL_LUMINANCE_ALPHA, Format::latc2_snorm, sized | texture,
     compatibility_only},

    // Alpha, luminance and intensity (GL 4.6 compatibility, table 8.19, and the extensions that added types).
    {GL_ALPHA, GL_ALPHA, Format::a8, texture | renderable, compatibility_only},
    {GL_ALPHA_SNORM, GL_ALPHA, Format::a8_snorm, texture | renderable, compatibility_only},
    {GL_ALPHA4, GL_ALPHA, Format::a8, plain | approximate, compatibility_only},
    {GL_ALPHA8, GL_ALPHA, Format::a8, plain | buffer_texture, compatibility_only},
    {GL_ALPHA12, GL_ALPHA, Format::a16, plain | approximate, compatibility_only},
    {GL_ALPHA16, GL_ALPHA, Format::a16, plain | buffer_texture, compatibility_only},
    {GL_ALPHA8_SNORM, GL_ALPHA, Format::a8_snorm, plain, compatibility_only},
    {GL_ALPHA16_SNORM, GL_ALPHA, Format::a16_snorm, plain, compatibility_only},
    {GL_ALPHA16F_ARB, GL_ALPHA, Format::a16f, plain | buffer_texture, compatibility_only},
    {GL_ALPHA32F_ARB, GL_ALPHA, Format::a32f, plain | buffer_texture, compatibility_only},
    {GL_ALPHA8UI_EXT, GL_ALPHA, Format::a8ui, plain | buffer_texture, compatibility_only},
    {GL_ALPHA8I_EXT, GL_ALPHA, Format::a8i, plain | buffer_texture, compatibility_only},
    {GL_ALPHA16UI_EXT, GL_ALPHA, Format::a16ui, plain | buffer_texture, compatibility_only},
    {GL_ALPHA16I_EXT, GL_ALPHA, Format::a16i, plain | buffer_texture, compatibility_only},
    {GL_ALPHA32UI_EXT, GL_ALPHA, Format::a32ui, plain | buffer_texture, compatibility_only},
    {GL_ALPHA32I_EXT, GL_ALPHA, Format::a32i, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE, GL_LUMINANCE, Format::r8, texture | renderable, compatibility_only},
    {GL_LUMINANCE_SNORM, GL_LUMINANCE, Format::r8_snorm, texture | renderable, compatibility_only},
    {GL_LUMINANCE4, GL_LUMINANCE, Format::r8, plain | approximate, compatibility_only},
    {GL_LUMINANCE8, GL_LUMINANCE, Format::r8, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE12, GL_LUMINANCE, Format::r16, plain | approximate, compatibility_only},
    {GL_LUMINANCE16, GL_LUMINANCE, Format::r16, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE8_SNORM, GL_LUMINANCE, Format::r8_snorm, plain, compatibility_only},
    {GL_LUMINANCE16_SNORM, GL_LUMINANCE, Format::r16_snorm, plain, compatibility_only},
    {GL_LUMINANCE16F_ARB, GL_LUMINANCE, Format::r16f, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE32F_ARB, GL_LUMINANCE, Format::r32f, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE8UI_EXT, GL_LUMINANCE, Format::r8ui, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE8I_EXT, GL_LUMINANCE, Format::r8i, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE16UI_EXT, GL_LUMINANCE, Format::r16ui, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE16I_EXT, GL_LUMINANCE, Format::r16i, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE32UI_EXT, GL_LUMINANCE, Format::r32ui, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE32I_EXT, GL_LUMINANCE, Format::r32i, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, Format::ra8, texture | renderable, compatibility_only},
    {GL_LUMINANCE_ALPHA_SNORM, GL_LUMINANCE_ALPHA, Format::ra8_snorm, texture | renderable, compatibility_only},
    {GL_LUMINANCE4_ALPHA4, GL_LUMINANCE_ALPHA, Format::ra8, plain | approximate, compatibility_only},
    {GL_LUMINANCE6_ALPHA2, GL_LUMINANCE_ALPHA, Format::ra8, plain | approximate, compatibility_only},
    {GL_LUMINANCE12_ALPHA4, GL_LUMINANCE_ALPHA, Format::ra16, plain | approximate, compatibility_only},
    {GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, Format::ra8, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE12_ALPHA12, GL_LUMINANCE_ALPHA, Format::ra16, plain | approximate, compatibility_only},
    {GL_LUMINANCE16_ALPHA16, GL_LUMINANCE_ALPHA, Format::ra16, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE8_ALPHA8_SNORM, GL_LUMINANCE_ALPHA, Format::ra8_snorm, plain, compatibility_only},
    {GL_LUMINANCE16_ALPHA16_SNORM, GL_LUMINANCE_ALPHA, Format::ra16_snorm, plain, compatibility_only},
    {GL_LUMINANCE_ALPHA16F_ARB, GL_LUMINANCE_ALPHA, Format::ra16f, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA32F_ARB, GL_LUMINANCE_ALPHA, Format::ra32f, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA8UI_EXT, GL_LUMINANCE_ALPHA, Format::ra8ui, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA8I_EXT, GL_LUMINANCE_ALPHA, Format::ra8i, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA16UI_EXT, GL_LUMINANCE_ALPHA, Format::ra16ui, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA16I_EXT, GL_LUMINANCE_ALPHA, Format::ra16i, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA32UI_EXT, GL_LUMINANCE_ALPHA, Format::ra32ui, plain | buffer_texture, compatibility_only},
    {GL_LUMINANCE_ALPHA32I_EXT, GL_LUMINANCE_ALPHA, Format::ra32i, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY, GL_INTENSITY, Format::r8, texture | renderable, compatibility_only},
    {GL_INTENSITY_SNORM, GL_INTENSITY, Format::r8_snorm, texture | renderable, compatibility_only},
    {GL_INTENSITY4, GL_INTENSITY, Format::r8, plain | approximate, compatibility_only},
    {GL_INTENSITY8, GL_INTENSITY, Format::r8, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY12, GL_INTENSITY, Format::r16, plain | approximate, compatibility_only},
    {GL_INTENSITY16, GL_INTENSITY, Format::r16, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY8_SNORM, GL_INTENSITY, Format::r8_snorm, plain, compatibility_only},
    {GL_INTENSITY16_SNORM, GL_INTENSITY, Format::r16_snorm, plain, compatibility_only},
    {GL_INTENSITY16F_ARB, GL_INTENSITY, Format::r16f, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY32F_ARB, GL_INTENSITY, Format::r32f, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY8UI_EXT, GL_INTENSITY, Format::r8ui, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY8I_EXT, GL_INTENSITY, Format::r8i, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY16UI_EXT, GL_INTENSITY, Format::r16ui, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY16I_EXT, GL_INTENSITY, Format::r16i, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY32UI_EXT, GL_INTENSITY, Format::r32ui, plain | buffer_texture, compatibility_only},
    {GL_INTENSITY32I_EXT, GL_INTENSITY, Format::r32i, plain | buffer_texture, compatibility_only},
    {GL_SLUMINANCE, GL_LUMINANCE, Format::sr8, texture, compatibility_only},
    {GL_SLUMINANCE8, GL_LUMINANCE, Format::sr8, sized | texture, compatibility_only},
    {GL_SLUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, Format::sr8_alpha8, texture, compatibility_only},
    {GL_SLUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA, Format::sr8_alpha8, sized | texture, compatibility_only},

    // OpenGL 1.0 gave the number of components.
    {1, GL_LUMINANCE, Format::r8, texture, compatibility_only},
    {2, GL_LUMINANCE_ALPHA, Format::ra8, texture, compatibility_only},
    {3, GL_RGB, Format::rgb8, texture, compatibility_only},
    {4, GL_RGBA, Format::rgba8, texture, compatibility_only},

    // We leave these uncompressed, which is both faster and exact (GL 4.6 core, 8.5).
    {GL_COMPRESSED_RED, GL_RED, Format::r8, texture | generic_compressed},
    {GL_COMPRESSED_RG, GL_RG, Format::rg8, texture | generic_compressed},
    {GL_COMPRESSED_RGB, GL_RGB, Format::rgb8, texture | generic_compressed},
    {GL_COMPRESSED_RGBA, GL_RGBA, Format::rgba8, texture | generic_compressed},
    {GL_COMPRESSED_SRGB, GL_RGB, Format::srgb8, texture | generic_compressed},
    {GL_COMPRESSED_SRGB_ALPHA, GL_RGBA, Format::srgb8_alpha8, texture | generic_compressed},
    {GL_COMPRESSED_ALPHA, GL_ALPHA, Format::a8, texture | generic_compressed, compatibility_only},
    {GL_COMPRESSED_LUMINANCE, GL_LUMINANCE, Format::r8, texture | generic_compressed, compatibility_only},
    {GL_COMPRESSED_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, Format::ra8, texture | generic_compressed, compatibility_only},
    {GL_COMPRESSED_INTENSITY, GL_INTENSITY, Format::r8, texture | generic_compressed, compatibility_only},
    {GL_COMPRESSED_SLUMINANCE, GL_LUMINANCE, Format::sr8, texture | generic_compressed, compatibility_only},
    {GL_COMPRESSED_SLUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, Format::sr8_alpha8, texture | generic_compressed,
     compatibility_only},
};

Aspect aspect_of(Component component) {
  if (component == Component::depth) return Aspect::depth;
  return component == Component::stencil ? Aspect::stencil : Aspect::color;
}

// A compressed format reports the bits that a block has for a channel, though it decodes to more.
uint32_t block_precision(Compression compression, size_t channel) {
  switch (compression) {
    case Compression::dxt1: return std::array{5u, 6u, 5u, 1u}[channel];
    case Compression::dxt3: return std::array{5u, 6u, 5u, 4u}[channel];
    case Compression::dxt5: return std::array{5u, 6u, 5u, 8u}[channel];
    case Compression::etc2_a1: return channel == 3 ? 1 : 8;
    case Compression::eac: return 11;
    default: return UINT32_MAX;
  }
}

Component meaning_of_red(GLenum base) {
  if (base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA) return Component::luminance;
  return base == GL_INTENSITY ? Component::intensity : Component::red;
}

}  // namespace

kernels::Swizzles base_format_swizzles(GLenum base) {
  using enum kernels::Swizzle;
  switch (base) {
    case GL_LUMINANCE:
    case GL_LUMINANCE_ALPHA: return {red, red, red, alpha};
    case GL_INTENSITY: return {red, red, red, red};
    default: return kernels::identity_swizzles;
  }
}

// ES 3.2, table 8.10, with the extensions for half floats, 16-bit and signed formats.
bool InternalFormat::is_renderable_in(Api api) const {
  if (!is(renderable) || !is_es_api(api)) return is(renderable);
  if (base != GL_RGB) return apis != compatibility_only;
  return format == Format::rgb8 || format == Format::rgb565 || format == Format::rgb16f ||
         format == Format::r11f_g11f_b10f;
}

uint32_t InternalFormat::bits(Component component) const {
  const Aspect aspect = aspect_of(component);
  const size_t channel = component <= Component::alpha ? static_cast<size_t>(component) : 0;
  if (aspect == Aspect::color && channel == 0 && component != meaning_of_red(base)) return 0;
  const uint32_t stored = format_info(aspect_format(aspect)).layout.channels[channel].bits;
  return std::min(stored, block_precision(info().compression, channel));
}

GLenum InternalFormat::component_type(Component component) const {
  return bits(component) != 0 ? aspect_type(aspect_of(component)) : GL_NONE;
}

GLenum InternalFormat::aspect_type(Aspect aspect) const {
  if (!has(aspect)) return GL_NONE;
  switch (format_info(aspect_format(aspect)).layout.encoding) {
    case Encoding::unorm:
    case Encoding::srgb: return GL_UNSIGNED_NORMALIZED;
    case Encoding::snorm: return GL_SIGNED_NORMALIZED;
    case Encoding::uint: return GL_UNSIGNED_INT;
    case Encoding::sint: return GL_INT;
    case Encoding::floating:
    case Encoding::shared_exponent: return GL_FLOAT;
  }
  unreachable();
}

std::optional<Component> queried_component(Api api, std::span<const ComponentQuery> queries, GLenum pname) {
  for (const ComponentQuery& query : queries) {
    if (query.pname == pname && (query.apis & api_bit(api))) return query.component;
  }
  return std::nullopt;
}

std::span<const InternalFormat> internal_formats() { return formats; }

bool has_format(Api api, const InternalFormat& format) {
  if (!is_es_api(api)) return (format.apis & api_bit(api)) != 0;
  // OES_required_internalformat names 32-bit depth, which needs OES_depth32 too.
  return format.is(sized) && ConstantSet(api).has(format.name) && format.name != GL_DEPTH_COMPONENT32;
}

const InternalFormat* find_internal_format(Api api, GLenum name, InternalFormat::Trait trait) {
  for (const InternalFormat& row : formats) {
    if (row.name != name) continue;
    return has_format(api, row) && (trait == renderable ? row.is_renderable_in(api) : row.is(trait)) ? &row : nullptr;
  }
  return nullptr;
}

const InternalFormat& internal_format_of(Format format) {
  for (const InternalFormat& row : formats) {
    if (row.format == format) return row;
  }
  unreachable();
}

Format buffer_texel_format(Format format) {
  switch (format) {
    case Format::rgb32f: return Format::rgb32f_tight;
    case Format::rgb32ui: return Format::rgb32ui_tight;
    case Format::rgb32i: return Format::rgb32i_tight;
    default: return format;
  }
}

}  // namespace tessera::gl
