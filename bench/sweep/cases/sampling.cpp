// Lookups in RGBA8 textures: each target, filter, wrap mode and function.
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

constexpr int side = 128, layers = 12;

// A floor that recedes, and so goes from magnified through several levels, and repeats. A small window shows a
// part of it: where it is steeper from pixel to pixel, drivers may choose other levels.
constexpr const char* coordinates = R"(
  vec2 uv = gl_FragCoord.xy / vec2(800, 600) + 0.001 * uv;
  vec2 at = vec2(uv.x - 0.5, 0.6) / (1.1 - uv.y) * 0.7;
  vec3 ray = vec3(3.0 * uv - vec2(1.4, 1.1), 0.8 - uv.x * uv.y);
  ivec2 texel = ivec2(gl_FragCoord.xy) & 127;
  colour = )";

struct Lookup {
  const char* name;
  Needs needs;
  GLenum target;
  const char* sampler;
  const char* expression;
};

constexpr Lookup plain = {"2d", Needs::any, GL_TEXTURE_2D, "sampler2D", "texture(image, at)"};
constexpr Lookup targets[] = {
    plain,
    {"1d", Needs::desktop, GL_TEXTURE_1D, "sampler1D", "texture(image, at.x)"},
    {"1d_array", Needs::desktop, GL_TEXTURE_1D_ARRAY, "sampler1DArray", "texture(image, vec2(at.x, uv.y * 9.1))"},
    {"rectangle", Needs::desktop, GL_TEXTURE_RECTANGLE, "sampler2DRect", "texture(image, uv * 120.0)"},
    {"2d_array", Needs::any, GL_TEXTURE_2D_ARRAY, "sampler2DArray", "texture(image, vec3(at, uv.x * 9.1))"},
    {"3d", Needs::any, GL_TEXTURE_3D, "sampler3D", "texture(image, vec3(at, uv.x))"},
    {"cube", Needs::any, GL_TEXTURE_CUBE_MAP, "samplerCube", "texture(image, ray)"},
    {"cube_array", Needs::any, GL_TEXTURE_CUBE_MAP_ARRAY, "samplerCubeArray", "texture(image, vec4(ray, uv.x * 1.1))"},
    {"buffer", Needs::any, GL_TEXTURE_BUFFER, "samplerBuffer", "texelFetch(image, texel.x + 128 * texel.y)"},
    {"2d_multisample", Needs::any, GL_TEXTURE_2D_MULTISAMPLE, "sampler2DMS", "texelFetch(image, texel, texel.x & 3)"},
    {"2d_multisample_array", Needs::any, GL_TEXTURE_2D_MULTISAMPLE_ARRAY, "sampler2DMSArray",
     "texelFetch(image, ivec3(texel, 0), texel.x & 3)"},
};

constexpr std::pair<const char*, const char*> functions[] = {
    {"bias", "texture(image, at, 1.5)"},
    {"lod", "textureLod(image, at, 3.0 * uv.x)"},
    {"grad", "textureGrad(image, at, 0.05 * uv, vec2(0.0, 0.01))"},
    {"offset", "textureOffset(image, at, ivec2(3, -2))"},
    {"projective", "textureProj(image, vec3(uv, 1.2 - uv.y))"},
    {"gather", "textureGather(image, at, 1)"},
    {"fetch", "texelFetch(image, texel, 0)"},
    {"dependent", "textureLod(image, texture(image, at).xy, 0.0)"},
    {"nine_taps",
     "vec4(0); for (int i = 0; i < 9; ++i) colour += texture(image, uv + vec2(i % 3, i / 3) / 128.0) / 9.0"},
};

constexpr Named filters[] = {NAMED(GL_NEAREST),
                             NAMED(GL_LINEAR),
                             NAMED(GL_NEAREST_MIPMAP_NEAREST),
                             NAMED(GL_LINEAR_MIPMAP_NEAREST),
                             NAMED(GL_NEAREST_MIPMAP_LINEAR),
                             NAMED(GL_LINEAR_MIPMAP_LINEAR)};
constexpr std::pair<Named, Needs> wraps[] = {{NAMED(GL_REPEAT), Needs::any},
                                             {NAMED(GL_MIRRORED_REPEAT), Needs::any},
                                             {NAMED(GL_CLAMP_TO_EDGE), Needs::any},
                                             {NAMED(GL_CLAMP_TO_BORDER), Needs::any},
                                             {NAMED(GL_MIRROR_CLAMP_TO_EDGE), Needs::desktop},
                                             {NAMED(GL_CLAMP), Needs::compatibility}};

void fill_multisample(GLenum target, GLuint texture) {
  if (target == GL_TEXTURE_2D_MULTISAMPLE) {
    glTexStorage2DMultisample(target, 4, GL_RGBA8, side, side, GL_TRUE);
  } else {
    glTexStorage3DMultisample(target, 4, GL_RGBA8, side, side, 2, GL_TRUE);
  }
  attach(GL_FRAMEBUFFER, texture_format(GL_RGBA8), texture);
  use_sheet_program(fragment_shader("colour = tint;"));
  sheets_trial(1).step(0);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

// With mipmaps and trilinear filtering, if the target has them.
void bind_new_texture(GLenum target) {
  const GLuint texture = generate(glGenTextures);
  const Bytes pixels = make_pixels(rgba8_pixels, {side, side * layers});
  const auto define_2d = [&](GLenum face, int layer) {
    glTexImage2D(face, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, &pixels[4 * side * side * layer]);
  };
  glBindTexture(target, texture);
  switch (target) {
    case GL_TEXTURE_BUFFER: return glTexBuffer(target, GL_RGBA8, make_buffer(target, pixels));
    case GL_TEXTURE_2D_MULTISAMPLE:
    case GL_TEXTURE_2D_MULTISAMPLE_ARRAY: return fill_multisample(target, texture);
    case GL_TEXTURE_RECTANGLE: return define_2d(target, 0);
    case GL_TEXTURE_1D: glTexImage1D(target, 0, GL_RGBA8, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data()); break;
    case GL_TEXTURE_1D_ARRAY:
    case GL_TEXTURE_2D: define_2d(target, 0); break;
    case GL_TEXTURE_CUBE_MAP:
      for (int face = 0; face < 6; ++face) define_2d(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, face);
      break;
    default: glTexImage3D(target, 0, GL_RGBA8, side, side, layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  }
  glGenerateMipmap(target);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

Trial lookup_trial(const Lookup& lookup) {
  use_sheet_program(fragment_shader(coordinates + std::string(lookup.expression) + ";",
                                    "uniform " + std::string(lookup.sampler) + " image;"));
  return {[](int turn) { draw_sheets(1, turn); }};
}

using Parameters = std::vector<std::pair<GLenum, GLenum>>;

SetUp lookup_case(const Lookup& lookup, const Parameters& parameters = {}) {
  return [=](const Stage&) {
    bind_new_texture(lookup.target);
    for (const auto& [name, value] : parameters) glTexParameteri(lookup.target, name, static_cast<GLint>(value));
    return lookup_trial(lookup);
  };
}

SetUp shadow_case(GLenum filter) {
  return [=](const Stage&) {
    make_texture(texture_format(GL_DEPTH_COMPONENT24), {side, side});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    for (const GLenum name : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(GL_TEXTURE_2D, name, static_cast<GLint>(filter));
    return lookup_trial({.sampler = "sampler2DShadow", .expression = "vec4(texture(image, vec3(at, uv.x)))"});
  };
}

}  // namespace

void add_sampling_cases(Catalog& catalog) {
  for (const Lookup& lookup : targets) catalog.add("target", lookup.name, lookup.needs, lookup_case(lookup));
  for (const auto& [name, expression] : functions) {
    catalog.add("lookup", name, Needs::any, lookup_case({name, Needs::any, GL_TEXTURE_2D, "sampler2D", expression}));
  }
  for (const auto& [name, filter] : filters) {
    const GLenum magnify = std::string_view(name).starts_with("GL_LINEAR") ? GL_LINEAR : GL_NEAREST;
    catalog.add("filter", name, Needs::any,
                lookup_case(plain, {{GL_TEXTURE_MIN_FILTER, filter}, {GL_TEXTURE_MAG_FILTER, magnify}}));
    if (filter != magnify) continue;
    catalog.add("filter", "shadow_" + std::string(name), Needs::any, shadow_case(filter));
    for (const auto& [wrap, needs] : wraps) {
      catalog.add("wrap", std::string(wrap.name) + "," + name, needs,
                  lookup_case(plain, {{GL_TEXTURE_MIN_FILTER, filter},
                                      {GL_TEXTURE_MAG_FILTER, filter},
                                      {GL_TEXTURE_WRAP_S, wrap.value},
                                      {GL_TEXTURE_WRAP_T, wrap.value}}));
    }
  }
  for (const GLenum degree : {2, 16}) {
    catalog.add("filter", "anisotropy_" + std::to_string(degree), Needs::any,
                lookup_case(plain, {{GL_TEXTURE_MAX_ANISOTROPY, degree}}));
  }
  catalog.add("target", "cube_seamless", Needs::desktop, [](const Stage& stage) {
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    return lookup_case({"", Needs::desktop, GL_TEXTURE_CUBE_MAP, "samplerCube", "texture(image, ray)"})(stage);
  });
}

}  // namespace tessera::sweep
