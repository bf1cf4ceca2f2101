#include "random/random_shader.h"

#include <string_view>
#include <vector>

namespace tessera::test {
namespace {

using enum ShaderContent;

// In a rule's text, `$` and a letter stand for any rule of that symbol, and `#` for the name of the innermost loop's
// counter. The symbols are: F float, V vec4, D double, I int, U uint, B bool, W uint64_t, S statement, L the body of a
// loop, and in lower case, what may be assigned to.
struct Rule {
  char symbol;
  std::string_view text;
  ShaderContent content = integers;
};

// clang-format off
constexpr Rule rules[] = {
    {'i', "i0"}, {'i', "i1"}, {'i', "i2"}, {'i', "cells[$U % 12u]"}, {'i', "pair.ints[$U & 3u]"},
    {'u', "u0"}, {'u', "u1"}, {'b', "b0"}, {'b', "pair.flag"},
    {'f', "f0"}, {'f', "f1"}, {'f', "v0.y"}, {'f', "v1[$U & 3u]"}, {'f', "turn[$U & 1u][$U & 1u]"},
    {'v', "v0"}, {'v', "v1"}, {'v', "v0.wzxy"}, {'v', "rows[$U % 3u]"},

    {'I', "i0"}, {'I', "i1"}, {'I', "i2"}, {'I', "$i"}, {'I', "knobs.x"}, {'I', "knobs[$U & 3u]"}, {'I', "3"}, {'I', "(-7)"},
    {'I', "($I + $I)"}, {'I', "($I - $I)"}, {'I', "($I * $I)"}, {'I', "($I ^ $I)"}, {'I', "(~$I)"}, {'I', "int($U)"},
    {'I', "($I >> ($U & 31u))"}, {'I', "(($I & 0xffff) / (($I & 15) + 1))"}, {'I', "($B ? $I : $I)"},
    {'I', "min($I, $I)"}, {'I', "clamp($I, -50, 50)"}, {'I', "abs($I >> 1)"}, {'I', "sign($I)"}, {'I', "int($B)"},
    {'I', "bitCount($U)"}, {'I', "findMSB($I)"}, {'I', "findLSB($U)"}, {'I', "bitfieldExtract($I, $I & 15, $I & 15)"},
    {'I', "search($I, $I)"}, {'I', "primes[$U % 10u]"},
    {'I', "int(tame($F) * 64.0)", reals},

    {'U', "u0"}, {'U', "u1"}, {'U', "5u"}, {'U', "0x9e3779b9u"}, {'U', "uint($I)"}, {'U', "uint($I)"},
    {'U', "($U + $U)"}, {'U', "($U * $U)"}, {'U', "($U | $U)"}, {'U', "($U & $U)"}, {'U', "($U << ($U & 31u))"},
    {'U', "($U >> 3)"}, {'U', "($U % ($U | 1u))"}, {'U', "($U / 7u)"}, {'U', "max($U, $U)"}, {'U', "bitfieldReverse($U)"},
    {'U', "bitfieldInsert($U, $U, $I & 15, $I & 15)"}, {'U', "high_word($U, $U)"}, {'U', "uint($W >> ($U & 63u))"},
    {'U', "packUnorm4x8($V)", reals}, {'U', "packHalf2x16(tame($V).xy)", reals}, {'U', "floatBitsToUint($F)", reals},

    {'W', "uint64_t(u0)"}, {'W', "packUint2x32(uvec2($U, $U))"}, {'W', "($W * $W)"}, {'W', "($W - uint64_t($I))"},
    {'W', "($W / ($W | 1ul))"},

    {'B', "b0"}, {'B', "pair.flag"}, {'B', "(knobs.y > 0)"}, {'B', "($I < $I)"}, {'B', "($U >= $U)"}, {'B', "(($I & 3) == 0)"},
    {'B', "(($U & 1u) != 0u)"}, {'B', "($B && $B)"}, {'B', "($B || $B)"}, {'B', "($B ^^ $B)"}, {'B', "(!$B)"},
    {'B', "($F < $F)", reals}, {'B', "($D > $D)", reals}, {'B', "any(lessThan($V, $V))", reals},

    {'F', "f0"}, {'F', "f1"}, {'F', "$f"}, {'F', "0.37"}, {'F', "(-2.0)"}, {'F', "(float(knobs.z) * 0.01)"},
    {'F', "($F + $F)"}, {'F', "($F - $F)"}, {'F', "($F * $F)"}, {'F', "($F * $F + $F)"}, {'F', "($F / (abs($F) + 0.5))"},
    {'F', "($B ? $F : $F)"}, {'F', "float($I & 63)"}, {'F', "float($D)"}, {'F', "sin($F)"}, {'F', "cos($F)"},
    {'F', "atan($F, abs($F) + 0.1)"}, {'F', "acos(fract($F))"}, {'F', "tanh($F)"}, {'F', "exp2(tame($F))"},
    {'F', "log(abs($F) + 0.1)"}, {'F', "pow(fract($F) + 0.5, tame($F))"}, {'F', "sqrt(abs($F))"}, {'F', "floor($F)"},
    {'F', "mod($F, 1.5)"}, {'F', "max($F, $F)"}, {'F', "smoothstep(-1.0, 2.0, $F)"}, {'F', "dot($V, $V)"},
    {'F', "length(tame($V).xyz)"}, {'F', "determinant(turn)"}, {'F', "ldexp(tame($F), $I & 3)"}, {'F', "fma($F, $F, $F)"},

    {'D', "d0"}, {'D', "double($F)"}, {'D', "($D * $D + 0.1lf)"}, {'D', "($D / (abs($D) + 1.0lf))"},
    {'D', "sqrt(abs($D))"}, {'D', "fract($D)"},

    {'V', "v0"}, {'V', "v1"}, {'V', "$v"}, {'V', "vec4($F, $F, 0.5, $F)"}, {'V', "($V + $V)"}, {'V', "($V * $F)"},
    {'V', "$V.yzwx"}, {'V', "mix($V, $V, fract($F))"}, {'V', "normalize(abs(tame($V)) + 0.1)"}, {'V', "fract($V)"},
    {'V', "vec4(turn * $V.xy, $V.zw * turn)"}, {'V', "vec4(cross($V.xyz, $V.wyx), 1)"}, {'V', "unpackSnorm4x8($U)"},
    {'V', "textureLod(image, tame($V).xy, fract($F) * 3.0)", textures},
    {'V', "texelFetch(image, ivec2($I, $I) & 3, 0)", textures},
    {'V', "textureGather(image, tame($V).zw, 1)", textures},
    {'V', "textureGrad(image, tame($V).xy, tame($V).xy * 0.02, vec2(0, 0.1))", textures},

    {'S', "$i = $I;"}, {'S', "$i += $I;"}, {'S', "$u ^= $U;"}, {'S', "$u = $U;"}, {'S', "$b = $B;"}, {'S', "++$i;"},
    {'S', "exchange(i0, cells[$U % 12u]);"}, {'S', "pair = Pair(ivec4($I, i1, $I, i2), $B);"},
    {'S', "if ($B) { $S $S }"}, {'S', "if ($B) { $S } else { $S $S }"}, {'S', "if ($B) { $S } else if ($B) { $S } else { $S }"},
    {'S', "for (int # = 0; # < 3; ++#) { $L }"}, {'S', "for (int # = $I & 7; # > 0; --#) { $L }"},
    {'S', "{ int # = 0; do { $L } while (++# < 5 && $B); }"}, {'S', "{ int # = 0; while (#++ < (knobs.w & 7)) { $L } }"},
    {'S', "switch ($I & 7) { case 0: $S case 3: $S break; default: $S case 5: if ($B) break; $S }"},
    {'S', "if (($U & 15u) == 0u) return;"},
    {'S', "$f = tame($F);", reals}, {'S', "$f = tame($F);", reals}, {'S', "$v = tame($V);", reals},
    {'S', "$v = tame($V);", reals}, {'S', "d0 = clamp($D, -8.0lf, 8.0lf);", reals},

    {'L', "i1 += #;"}, {'L', "$S $S"}, {'L', "cells[#] ^= $I; $S"}, {'L', "$S if ($B) break; $S"},
    {'L', "if ($B) { $S continue; } $S"}, {'L', "switch (# + $I & 3) { case 1: continue; case 2: $S break; } $S"},
};

// Derivatives are defined only where every fragment runs, so these come first.
constexpr std::string_view fragment_start =
    "v1 = tame(v1 + texture(image, v0.xy * $F)); f0 = tame(f0 + dFdx($F) + fwidth(v0.z));";
constexpr std::string_view fragment_end = "if (($U & 7u) == 0u) discard;";

constexpr std::string_view declarations = R"(
layout(location = 0) uniform ivec4 knobs;
layout(binding = 0) uniform sampler2D image;
const int primes[10] = int[](2, 3, 5, 7, 11, 13, 17, 19, 23, 29);
struct Pair { ivec4 ints; bool flag; };
int i0, i1, i2, cells[12];
uint u0, u1;
bool b0;
Pair pair;
float f0, f1;
double d0;
vec4 v0, v1, rows[3];
mat2 turn;

float tame(float x) { return abs(x) < 8.0 ? x : 0.25; }
vec4 tame(vec4 x) { return mix(vec4(0.25), x, lessThan(abs(x), vec4(8))); }
void exchange(inout int a, inout int b) { int old = a; a = b + 1; b = old; }
uint high_word(uint a, uint b) { uint high, low; umulExtended(a, b, high, low); return high; }
int search(int bits, int fallback) {
  for (int i = 0; i < 6; ++i) if ((bits >> i & 3) == 3) return i;
  return fallback;
}

uvec4 digest() {
  uvec4 sum = uvec4(i0, i1, i2, b0) * 31u + uvec4(u0, u1, pair.flag, 0) + uvec4(pair.ints) * 977u;
  for (int i = 0; i < 12; ++i) sum[i & 3] = sum[i & 3] * 33u + uint(cells[i]);
  sum = sum * 33u + floatBitsToUint(vec4(f0, f1, turn[0])) + uvec4(unpackDouble2x32(d0), floatBitsToUint(turn[1]));
  return sum * 33u + floatBitsToUint(v0) + floatBitsToUint(v1) * 3u + floatBitsToUint(rows[0] + rows[1] + rows[2]);
}
vec4 colour() { return fract(v0 + v1 * 0.5 + vec4(f0, f1, d0, 0) + vec4(ivec4(i0, i1, i2, u0) & 15) / 16.0); }

void start_from(vec4 start) {
  pair = Pair(ivec4(start * 64.0), start.x > 0.5);
  i0 = pair.ints.x; i1 = pair.ints.y; i2 = knobs.x;
  u0 = uint(i0) * 2654435761u + uint(i1); u1 = uint(pair.ints.z);
  b0 = (i1 & 2) != 0;
  for (int i = 0; i < 12; ++i) cells[i] = i * i0;
  f0 = start.x; f1 = start.w; d0 = start.y;
  v0 = start; v1 = start.wzyx; rows = vec4[](v0, v1, vec4(0.5));
  turn = mat2(0.75, -0.5, 0.5, 0.75);
}
)";
// clang-format on

class Writer {
 public:
  Writer(Random& random, ShaderContent content) : random_(random), content_(content) {}

  std::string run() {
    text_ = declarations;
    text_ += "void work() {\n";
    for (uint32_t count = 4 + random_.below(8); count > 0; --count) expand("  $S\n", 3, 3);
    text_ += "}\nvoid run(vec4 start) {\n  start_from(start);\n";
    if (content_ == fragments && random_.one_in(2)) expand(fragment_start, 0, 2);
    text_ += "  work();\n";
    if (content_ == fragments && random_.one_in(4)) expand(fragment_end, 0, 2);
    return text_ + "}\n";
  }

 private:
  // The depths are how many more levels of statements and of expressions there may be.
  void expand(std::string_view text, int statement_depth, int expression_depth) {
    const bool is_loop = text.find("int #") != std::string_view::npos;
    loop_depth_ += is_loop;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '#') {
        text_ += "n" + std::to_string(loop_depth_);
      } else if (text[i] != '$') {
        text_ += text[i];
      } else if (const char symbol = text[++i]; symbol == 'S' || symbol == 'L') {
        const std::string_view rule = choose(symbol, statement_depth > 0 || symbol == 'L' ? "" : "SL");
        expand(rule, statement_depth - (symbol == 'S'), expression_depth);
      } else {
        expand(choose(symbol, expression_depth > 0 ? "" : "FVDIUBWfvi"), statement_depth, expression_depth - 1);
      }
    }
    loop_depth_ -= is_loop;
  }

  std::string_view choose(char symbol, std::string_view barred_symbols) {
    std::vector<std::string_view> choices;
    for (const Rule& rule : rules) {
      bool is_allowed = rule.symbol == symbol && rule.content <= content_;
      for (const char barred : barred_symbols)
        is_allowed &= rule.text.find(std::string{'$', barred}) == std::string_view::npos;
      if (is_allowed) choices.push_back(rule.text);
    }
    return choices[random_.below(choices.size())];
  }

  Random& random_;
  ShaderContent content_;
  std::string text_;
  int loop_depth_ = 0;
};

}  // namespace

std::string random_shader(Random& random, ShaderContent content) { return Writer(random, content).run(); }

}  // namespace tessera::test
