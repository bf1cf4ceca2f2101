// Shaders that lean on one feature of the language, and compute dispatches.
#include <fmt/core.h>

#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

// Each has `pixel`, whose integers are the same on every driver, and a `table` of uniforms.
struct Snippet {
  const char* name;
  const char* body;
  const char* declarations = "";
  Needs needs = Needs::any;
  void (*bind)(const Stage&) = [](const Stage&) {};
};

void bind_texture(const Stage&) { make_texture(texture_format(GL_RGBA8), {64, 64}); }

void bind_image(const Stage& stage) {
  glBindImageTexture(0, make_texture(texture_format(GL_RGBA8), stage.size), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
}

constexpr Snippet snippets[] = {
    {"doubles", R"(dvec2 z = dvec2(uv);
        for (int i = 0; i < 8; ++i) z = dvec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) * 0.4 + dvec2(uv) * 0.3;
        colour = vec4(z, sqrt(abs(z.x)), z.x / (z.y + 1.0));)",
     "", Needs::desktop},
    {"integer_division",
     "ivec4 n = (pixel.xyxy * 977 + 31) / (pixel.yxxy % 13 + ivec4(1, 2, 3, 4)); colour = vec4(n % 251) / 251.0;"},
    {"division_by_uniform",
     "uvec4 n = uvec4(pixel.xyxy * 977) / uvec4(table[1] * 9.0 + 3.0); colour = vec4(n % 251u) / 251.0;"},
    {"bit_operations", R"(uint h = uint(pixel.x * 7919 + pixel.y), high, low;
        for (int i = 0; i < 4; ++i) { umulExtended(bitfieldReverse(h), 0x9e3779b9u, high, low); h = high ^ low + uint(bitCount(h) + findMSB(h)); }
        colour = unpackUnorm4x8(h);)"},
    {"transcendentals",
     "colour = 0.5 + 0.2 * (sin(tint * 9.0) + pow(tint + 0.1, tint.wzyx) * atan(tint, tint.yxwz + 0.1) - log(1.0 + "
     "exp(tint)));"},
    {"matrices",
     "mat4 m = mat4(tint, tint.yzwx, table[0], table[9]) * 0.2 + mat4(1); colour = inverse(m) * transpose(m) * tint * "
     "determinant(m);"},
    {"derivatives", "vec4 v = tint * tint; colour = tint + 4.0 * (dFdx(v) - dFdy(v) + fwidth(v));"},
    {"indexed_uniforms",
     "colour = vec4(0); for (int i = 1; i <= 4; ++i) colour += 0.25 * table[(pixel.x * i + pixel.y) & 63];"},
    {"indexed_locals", R"(vec4 slots[8];
        for (int i = 0; i < 8; ++i) slots[i] = tint * table[i];
        slots[pixel.x & 7] = tint.wzyx;
        colour = 0.5 * (slots[pixel.y & 7] + slots[(pixel.x + pixel.y) & 7]);)"},
    {"indexed_constants", "colour = vec4(weights[pixel.x % 6], weights[pixel.y % 6], tint[pixel.x & 3], 1);",
     "const float weights[6] = float[](0.1, 0.9, 0.3, 0.7, 0.5, 0.2);"},
    {"sorting", R"(float v[9];
        for (int i = 0; i < 9; ++i) v[i] = table[(pixel.x + i * pixel.y) & 63].x;
        for (int i = 1; i < 9; ++i) for (int j = i; j > 0 && v[j] < v[j - 1]; --j) { float t = v[j]; v[j] = v[j - 1]; v[j - 1] = t; }
        colour = vec4(v[0], v[4], v[8], 1);)"},
    {"divergent_loop",
     "colour = tint; for (int i = 0; i < (pixel.x ^ pixel.y) % 16; ++i) { colour = colour.yzwx * 0.9 + 0.05; if (i == "
     "pixel.x) break; }"},
    {"uniform_loop",
     "colour = tint; for (int i = 0; i < int(table[0].x) + 24; ++i) colour = colour * 0.9 + 0.1 * table[i];"},
    {"escape_loop", R"(vec2 z = vec2(0), c = uv * 2.0 - vec2(1.5, 1);
        int turns = 0;
        while (turns < 40 && dot(z, z) < 4.0) { z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c; ++turns; }
        colour = vec4(float(turns) / 40.0);)"},
    {"light_loop", R"(vec3 normal = normalize(tint.xyz + 0.1);
        colour = vec4(0);
        for (int i = 0; i < int(table[0].x) + 12; ++i) {
          vec3 to_light = table[i].xyz - vec3(uv, -0.2);
          colour += table[i + 32] * max(dot(normal, normalize(to_light)), 0.0) / (4.0 + dot(to_light, to_light));
        })"},
    {"octave_loop", R"(vec2 place = uv * 3.0;
        float sum = 0.0, weight = 0.5;
        for (int i = 0; i < int(table[0].x) + 6; ++i, weight *= 0.5) {
          sum += weight * sin(place.x) * cos(place.y + sum);
          place = mat2(1.6, 1.2, -1.2, 1.6) * place;
        }
        colour = vec4(0.5 + sum);)"},
    {"blur_loop",
     "colour = vec4(0); for (int i = 0; i < int(table[0].x) + 9; ++i) colour += texture(map, uv + 0.01 * table[i].xy) "
     "/ 9.0;",
     "uniform sampler2D map;", Needs::any, bind_texture},
    {"loop_after_discard", R"(vec4 base = texture(map, uv);
        if ((pixel.x + pixel.y) % 7 == 0) discard;
        colour = vec4(0);
        for (int i = 0; i < int(table[0].x) + 8; ++i) colour += 0.1 * base * table[i + 32] * max(dot(tint, table[i]), 0.0);)",
     "uniform sampler2D map;", Needs::any, bind_texture},
    {"switch", R"(switch ((pixel.x / 3 + pixel.y / 5) % 5) {
        case 0: colour = tint; break; case 1: colour = sqrt(tint); break; case 2: colour = tint * tint; break;
        case 3: colour = 1.0 - tint; break; default: colour = table[3]; })"},
    {"uniform_block", "colour = 0.5 * (rows[pixel.x & 63] + rows[7] * tint);",
     "layout(std140, binding = 0) uniform Block { vec4 rows[64]; };"},
    {"storage_block", "colour = 0.5 * (rows[pixel.x & 63] + rows[7] * tint);",
     "layout(std430, binding = 0) readonly buffer Block { vec4 rows[]; };"},
    {"indexed_samplers",
     "colour = vec4(0); for (int i = 0; i < int(table[0].x) + 3; ++i) colour += texture(maps[i], uv) / 3.0;",
     "uniform sampler2D maps[4];", Needs::any, bind_texture},
    {"image_load", "colour = imageLoad(image, pixel);", "layout(rgba8, binding = 0) readonly uniform image2D image;",
     Needs::any, bind_image},
    {"image_store", "imageStore(image, pixel, tint); colour = tint;",
     "layout(rgba8, binding = 0) writeonly uniform image2D image;", Needs::any, bind_image},
    {"atomic_counter", "atomicCounterIncrement(fragments); colour = tint;",
     "layout(binding = 0) uniform atomic_uint fragments;", Needs::any,
     [](const Stage&) {
       glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, make_buffer(GL_ATOMIC_COUNTER_BUFFER, Bytes(4)));
     }},
};

Trial snippet_trial(const std::string& body, const std::string& declarations) {
  const GLuint program = use_sheet_program(
      fragment_shader("ivec2 pixel = ivec2(gl_FragCoord.xy);\n" + body, "uniform vec4 table[64];\n" + declarations));
  const Bytes values = make_pixels({GL_RGBA, GL_FLOAT}, {64, 1});
  glUniform4fv(glGetUniformLocation(program, "table"), 64, reinterpret_cast<const float*>(values.data()));
  for (const GLenum target : {GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER})
    glBindBufferBase(target, 0, make_buffer(target, values));
  return {[](int turn) { draw_sheets(1, turn); }};
}

// A full tree of branches, on bits of the pixel's position from `low_bit` up.
std::string branches(int depth, int low_bit, int path = 1) {
  if (depth == 0) return fmt::format("colour = sqrt(tint * table[{}]);", path % 64);
  return fmt::format("if ((pixel[{}] & {}) == 0) {{ {} }} else {{ {} }}\n", depth % 2, 1 << (low_bit + (depth - 1) / 2),
                     branches(depth - 1, low_bit, 2 * path), branches(depth - 1, low_bit, 2 * path + 1));
}

std::string long_shader(int lines) {
  std::string text = "vec2 a = tint.xy, b = tint.zw;\n";
  for (int line = 0; line < lines; line += 2) {
    text += fmt::format("a = a.yx * 0.99 + b * 0.00{};\nb = min(b * 0.98 + a * 0.02, table[{}].xy + 0.6);\n",
                        line % 9 + 1, line / 2 % 64);
  }
  return text + "colour = vec4(a, b);";
}

// Each invocation has its `index`, and leaves a `result`.
constexpr Snippet dispatches[] = {
    {"store", "result = index * 77u;"},
    {"shared_memory",
     "cells[gl_LocalInvocationIndex] = index; barrier(); result = cells[63u - gl_LocalInvocationIndex];",
     "shared uint cells[64];"},
    {"atomics", "atomicMax(most[index % 16u], index); result = index;",
     "layout(std430, binding = 1) buffer Most { uint most[]; };"},
    {"image", "imageStore(image, ivec2(index % 512u, index / 512u), vec4(0.5)); result = index;",
     "layout(rgba8, binding = 0) writeonly uniform image2D image;"},
};

Trial dispatch_trial(const Snippet& snippet, const Stage& stage, int repeats) {
  const int groups = stage.size.width * stage.size.height / 64;
  const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, nullptr, 256 * groups);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, make_buffer(GL_SHADER_STORAGE_BUFFER, Bytes(64)));
  glBindImageTexture(0, make_empty_texture(texture_format(GL_RGBA8), {512, groups / 8 + 1}), 0, GL_FALSE, 0,
                     GL_WRITE_ONLY, GL_RGBA8);
  use_program({{GL_COMPUTE_SHADER, fmt::format(R"(layout(local_size_x = 64) in; layout(location = 0) uniform uint turn;
      layout(std430, binding = 0) buffer Results {{ uint results[]; }}; {}
      void main() {{ uint index = gl_GlobalInvocationID.x, result; {} results[index] = result + turn; }})",
                                               snippet.declarations, snippet.body)}});
  return {[=](int turn) {
            for (int i = 0; i < repeats; ++i) {
              glUniform1ui(0, turn + i);
              glDispatchCompute(groups, 1, 1);
              glMemoryBarrier(GL_ALL_BARRIER_BITS);
            }
          },
          [=] { show_buffer(buffer, stage.size); }};
}

}  // namespace

void add_shader_cases(Catalog& catalog) {
  for (const Snippet& row : snippets) {
    catalog.add("shader", row.name, row.needs, [&](const Stage& stage) {
      row.bind(stage);
      return snippet_trial(row.body, row.declarations);
    });
  }
  catalog.add("shader", "deep_branches", Needs::any, [](const Stage&) { return snippet_trial(branches(6, 4), ""); });
  catalog.add("shader", "deep_divergent_branches", Needs::any,
              [](const Stage&) { return snippet_trial(branches(6, 0), ""); });
  catalog.add("shader", "2000_lines", Needs::any, [](const Stage& stage) {
    if (stage.is_large) glViewport(0, 0, stage.size.width / 4, stage.size.height / 4);
    return snippet_trial(long_shader(2000), "");
  });
  for (const Snippet& row : dispatches) {
    catalog.add("dispatch", row.name, row.needs, [&](const Stage& stage) { return dispatch_trial(row, stage, 1); });
  }
  catalog.add_small("dispatch", "chain", Needs::any,
                    [](const Stage& stage) { return dispatch_trial(dispatches[0], stage, 100); });
}

}  // namespace tessera::sweep
