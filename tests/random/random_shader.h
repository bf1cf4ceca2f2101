#pragma once

#include <string>

#include "random/random.h"

namespace tessera::test {

// Each allows all that the one before does.
enum class ShaderContent : uint8_t {
  integers,  // Any correct compiler gives the same results.
  reals,
  textures,   // Reads `uniform sampler2D image`.
  fragments,  // With derivatives and discard.
};

// GLSL 4.60, to follow `random_shader_prelude`. It declares `uniform ivec4 knobs` at location 0, and defines
//
//   void run(vec4 start);  // Works on some global variables.
//   uvec4 digest();        // Depends on every bit of them.
//   vec4 colour();         // Depends on them more smoothly, and is between 0 and 1.
//
// It has no undefined behaviour: indices, divisors, shifts and arguments stay in range, and loops end.
std::string random_shader(Random& random, ShaderContent content);

constexpr const char* random_shader_prelude = "#version 460 core\n#extension GL_ARB_gpu_shader_int64 : require\n";

}  // namespace tessera::test
