#include "shader/glsl/builtin_functions.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numbers>

#include "base/arithmetic.h"
#include "base/check.h"
#include "ir/maths.h"
#include "shader/glsl/texture_functions.h"

namespace tessera::shader::glsl {
namespace {

using ir::Float;
using ir::Int;
using ir::Mask;
using ir::UInt;
using ir::Value;
using Values = std::vector<Value>;
using Components = std::span<const Value>;

struct Call {
  const BuiltInFunction& function;
  std::array<Components, 3> arguments;

  uint32_t result_size() const { return function.result.component_count(); }
  // A scalar argument serves every component.
  template <class V = Float>
  V at(size_t argument, size_t component) const {
    return V(arguments[argument][arguments[argument].size() == 1 ? 0 : component]);
  }
  template <class Compute>
  Values map(const Compute& compute) const {
    Values result;
    for (uint32_t i = 0; i < result_size(); ++i) result.push_back(compute(i));
    return result;
  }
};

// ---- Functions of single components ----

template <class Result, class... Parameters, size_t... Index>
Values apply_to_components(const Call& call, Result (*compute)(Parameters...), std::index_sequence<Index...>) {
  return call.map([&](uint32_t i) { return compute(call.at<Parameters>(Index, i)...); });
}
template <class Result, class... Parameters>
Values apply_to_components(const Call& call, Result (*compute)(Parameters...)) {
  return apply_to_components(call, compute, std::index_sequence_for<Parameters...>());
}
template <auto compute>
Values each(const Call& call) {
  return apply_to_components(call, compute);
}

Float radians(Float degrees) { return degrees * (std::numbers::pi / 180); }
Float degrees(Float radians) { return radians * (180 / std::numbers::pi); }
Float fract(Float x) { return x - floor(x); }
Float mod(Float x, Float y) { return fma(-y, floor(x / y), x); }
Float float_sign(Float x) { return select(x > 0, 1, select(x < 0, Float(-1), 0)); }
Int int_sign(Int x) { return clamp(x, -1, 1); }
Float step(Float edge, Float x) { return select(x < edge, Float(0), 1); }
Mask is_nan(Float x) { return x != x; }  // NOLINT(misc-redundant-expression): true only for a NaN.
Mask is_infinite(Float x) { return abs(x) == std::numeric_limits<float>::infinity(); }
Float multiply(Float a, Float b) { return a * b; }
Mask logical_not(Mask x) { return !x; }

// GLSL leaves NaNs open here, but programs count on getting the other operand, as they do on GPUs. The IR's operations
// give their second operand, so with a constant there, which is the usual case, the rest folds away.
template <ir::Op op>
Float ignoring_nan(Float a, Float b) {
  if (constant_bits(a)) std::swap(a, b);
  return select(is_nan(b), a, Float(emit(op, a, b)));
}
constexpr auto number_min = ignoring_nan<ir::Op::fmin>;
constexpr auto number_max = ignoring_nan<ir::Op::fmax>;

// Unlike x + a * (y - x), this gives exactly y when a is 1.
Float mix(Float x, Float y, Float a) { return fma(y, a, fma(-x, a, x)); }
Float choose(Float x, Float y, Mask a) { return select(a, y, x); }

// The edges are nearly always uniform, and then so is the division.
Float smoothstep(Float low, Float high, Float x) {
  const Float t = clamp((x - low) * (1.0f / (high - low)), 0, 1);
  return t * t * fma(t, -2, 3);
}

template <class V>
Mask less(V a, V b) {
  return a < b;
}
template <class V>
Mask less_equal(V a, V b) {
  return a <= b;
}
template <class V>
Mask greater(V a, V b) {
  return a > b;
}
template <class V>
Mask greater_equal(V a, V b) {
  return a >= b;
}
template <class V>
Mask equal(V a, V b) {
  return a == b;
}
template <class V>
Mask not_equal(V a, V b) {
  return a != b;
}
Mask masks_differ(Mask a, Mask b) { return a ^ b; }
Mask masks_agree(Mask a, Mask b) { return !(a ^ b); }

// The derivative of a constant must be a constant too (GLSL 3.30, 4.3.3).
Float derivative_x(Float x) { return constant_bits(x) ? 0 : quad_swizzle(x, 1, 1, 3, 3) - quad_swizzle(x, 0, 0, 2, 2); }
Float derivative_y(Float x) { return constant_bits(x) ? 0 : quad_swizzle(x, 2, 3, 2, 3) - quad_swizzle(x, 0, 1, 0, 1); }
Float filter_width(Float x) { return abs(derivative_x(x)) + abs(derivative_y(x)); }

// ---- Functions of whole vectors ----

Float dot_of(Components a, Components b) { return Float(emit_dot(a, b)); }
Float length_of(Components x) { return x.size() == 1 ? abs(Float(x[0])) : sqrt(dot_of(x, x)); }

Values dot(const Call& call) { return {dot_of(call.arguments[0], call.arguments[1])}; }
Values length(const Call& call) { return {length_of(call.arguments[0])}; }

Values distance(const Call& call) {
  Values difference;
  for (size_t i = 0; i < call.arguments[0].size(); ++i) difference.push_back(call.at(0, i) - call.at(1, i));
  return {length_of(difference)};
}

Values cross(const Call& call) {
  return call.map([&](uint32_t i) {
    const uint32_t next = (i + 1) % 3;
    const uint32_t last = (i + 2) % 3;
    // Not fused: the product of parallel vectors must be exactly zero.
    return call.at(0, next) * call.at(1, last) - call.at(0, last) * call.at(1, next);
  });
}

Values normalize(const Call& call) {
  if (call.result_size() == 1) return {float_sign(call.at(0, 0))};
  const Float scale = inverse_sqrt(dot_of(call.arguments[0], call.arguments[0]));
  return call.map([&](uint32_t i) { return call.at(0, i) * scale; });
}

Values face_forward(const Call& call) {
  const Mask keep = dot_of(call.arguments[2], call.arguments[1]) < 0;
  return call.map([&](uint32_t i) { return select(keep, call.at(0, i), -call.at(0, i)); });
}

Values reflect(const Call& call) {
  const Float scale = dot_of(call.arguments[1], call.arguments[0]) * -2;
  return call.map([&](uint32_t i) { return fma(call.at(1, i), scale, call.at(0, i)); });
}

Values refract(const Call& call) {
  const Float eta = call.at(2, 0);
  const Float cosine = dot_of(call.arguments[1], call.arguments[0]);
  const Float k = fma(eta * eta, fma(cosine, cosine, -1), 1);
  const Float scale = -fma(eta, cosine, sqrt(k));
  return call.map([&](uint32_t i) { return select(k < 0, 0, fma(scale, call.at(1, i), eta * call.at(0, i))); });
}

Values modf(const Call& call) {
  Values result = call.map([&](uint32_t i) {
    const Float x = call.at(0, i);
    return select(is_infinite(x), 0, x - trunc(x));
  });
  for (const Value x : call.arguments[0]) result.push_back(trunc(Float(x)));
  return result;
}

template <ir::Op op>
Values reduce(const Call& call) {
  Value result = call.arguments[0][0];
  for (const Value component : call.arguments[0].subspan(1)) result = emit(op, result, component);
  return {result};
}

// GLSL 4.40 settled that noise is zero, as it had long been in practice.
Values noise(const Call& call) { return Values(call.result_size(), Float(0)); }

// ---- Functions of matrices ----

Values outer_product(const Call& call) {
  const uint32_t rows = call.function.result.rows;
  return call.map([&](uint32_t i) { return call.at(0, i % rows) * call.at(1, i / rows); });
}

Values transpose(const Call& call) {
  const BasicType result = call.function.result;
  return call.map([&](uint32_t i) { return call.at(0, i % result.rows * result.columns + i / result.rows); });
}

// The determinant of the chosen columns and rows of the argument, by expansion along the first of those columns. The
// builder merges the minors that several calls share.
Float minor_of(const Call& call, uint32_t columns, uint32_t rows) {
  const uint32_t first = std::countr_zero(columns) * call.function.parameters()[0].type.rows;
  if (std::has_single_bit(rows)) return call.at(0, first + std::countr_zero(rows));
  Float sum;
  bool negative = false;
  for_each_bit(rows, [&](unsigned row) {
    const Float element = call.at(0, first + row);
    const Float rest = minor_of(call, columns & (columns - 1), rows & ~(1U << row));
    sum = sum.has_value() ? fma(negative ? -element : element, rest, sum) : element * rest;
    negative = !negative;
  });
  return sum;
}

uint32_t all_rows(const Call& call) { return (1U << call.function.parameters()[0].type.rows) - 1; }

Values determinant(const Call& call) { return {minor_of(call, all_rows(call), all_rows(call))}; }

Values inverse(const Call& call) {
  const uint32_t all = all_rows(call);
  const Float scale = 1.0f / minor_of(call, all, all);
  return call.map([&](uint32_t i) {
    const uint32_t column = i / call.function.result.rows;
    const uint32_t row = i % call.function.result.rows;
    return minor_of(call, all & ~(1U << row), all & ~(1U << column)) * ((row + column) % 2 ? -scale : scale);
  });
}

// ---- The table ----

// A row stands for one overload at each size N from 1 to 4, and M from 2 to 4, at which all of its shapes exist.
enum class Shape : uint8_t {
  none,
  fixed,       // Pattern::size components.
  any,         // N components.
  vector,      // N components, at least 2.
  row_vector,  // M components.
  matrix,      // M columns of N rows.
  transposed,  // N columns of M rows.
  square,      // N columns of N rows.
};

struct Pattern {
  Shape shape = Shape::none;
  Scalar scalar = Scalar::float32;
  uint8_t size = 1;
  bool is_output = false;
};

constexpr Pattern gen = {Shape::any};
constexpr Pattern gen_int = {Shape::any, Scalar::int32};
constexpr Pattern gen_uint = {Shape::any, Scalar::uint32};
constexpr Pattern gen_bool = {Shape::any, Scalar::boolean};
constexpr Pattern out_gen = {.shape = Shape::any, .is_output = true};
constexpr Pattern one_float = {Shape::fixed};
constexpr Pattern one_int = {Shape::fixed, Scalar::int32};
constexpr Pattern one_uint = {Shape::fixed, Scalar::uint32};
constexpr Pattern one_bool = {Shape::fixed, Scalar::boolean};
constexpr Pattern vec2 = {Shape::fixed, Scalar::float32, 2};
constexpr Pattern vec3 = {Shape::fixed, Scalar::float32, 3};
constexpr Pattern vec4 = {Shape::fixed, Scalar::float32, 4};
constexpr Pattern vec = {Shape::vector};
constexpr Pattern ivec = {Shape::vector, Scalar::int32};
constexpr Pattern uvec = {Shape::vector, Scalar::uint32};
constexpr Pattern bvec = {Shape::vector, Scalar::boolean};
constexpr Pattern row_vec = {Shape::row_vector};
constexpr Pattern mat = {Shape::matrix};
constexpr Pattern transposed = {Shape::transposed};
constexpr Pattern square = {Shape::square};

struct Row {
  std::string_view name;
  Pattern result;
  std::array<Pattern, 3> parameters;
  Values (*emit)(const Call&);
  Availability availability = {};
  bool fragment_only = false;
};

constexpr Availability bit_encoding = {330, Extension::arb_shader_bit_encoding};

// clang-format off
constexpr Row rows[] = {
    {"radians",     gen, {gen},      each<radians>},
    {"degrees",     gen, {gen},      each<degrees>},
    {"sin",         gen, {gen},      each<ir::sin>},
    {"cos",         gen, {gen},      each<ir::cos>},
    {"tan",         gen, {gen},      each<ir::tan>},
    {"asin",        gen, {gen},      each<ir::asin>},
    {"acos",        gen, {gen},      each<ir::acos>},
    {"atan",        gen, {gen},      each<ir::atan>},
    {"atan",        gen, {gen, gen}, each<ir::atan2>},
    {"sinh",        gen, {gen},      each<ir::sinh>,  {130}},
    {"cosh",        gen, {gen},      each<ir::cosh>,  {130}},
    {"tanh",        gen, {gen},      each<ir::tanh>,  {130}},
    {"asinh",       gen, {gen},      each<ir::asinh>, {130}},
    {"acosh",       gen, {gen},      each<ir::acosh>, {130}},
    {"atanh",       gen, {gen},      each<ir::atanh>, {130}},
    {"pow",         gen, {gen, gen}, each<ir::pow>},
    {"exp",         gen, {gen},      each<ir::exp>},
    {"log",         gen, {gen},      each<ir::log>},
    {"exp2",        gen, {gen},      each<ir::exp2>},
    {"log2",        gen, {gen},      each<ir::log2>},
    {"sqrt",        gen, {gen},      each<ir::sqrt<float>>},
    {"inversesqrt", gen, {gen},      each<ir::inverse_sqrt>},

    {"abs",        gen,      {gen},                          each<ir::abs<float>>},
    {"abs",        gen_int,  {gen_int},                      each<ir::abs<int32_t>>,      {130}},
    {"sign",       gen,      {gen},                          each<float_sign>},
    {"sign",       gen_int,  {gen_int},                      each<int_sign>,              {130}},
    {"floor",      gen,      {gen},                          each<ir::floor<float>>},
    {"ceil",       gen,      {gen},                          each<ir::ceil<float>>},
    {"trunc",      gen,      {gen},                          each<ir::trunc<float>>,      {130}},
    {"round",      gen,      {gen},                          each<ir::round_even<float>>, {130}},
    {"roundEven",  gen,      {gen},                          each<ir::round_even<float>>, {130}},
    {"fract",      gen,      {gen},                          each<fract>},
    {"mod",        gen,      {gen, gen},                     each<mod>},
    {"mod",        vec,      {vec, one_float},               each<mod>},
    {"modf",       gen,      {gen, out_gen},                 modf,                        {130}},
    {"min",        gen,      {gen, gen},                     each<number_min>},
    {"min",        vec,      {vec, one_float},               each<number_min>},
    // These four on ints are new in GLSL 1.30, but older programs use them.
    {"min",        gen_int,  {gen_int, gen_int},             each<ir::min<Int, Int>>},
    {"min",        ivec,     {ivec, one_int},                each<ir::min<Int, Int>>},
    {"min",        gen_uint, {gen_uint, gen_uint},           each<ir::min<UInt, UInt>>,   {130}},
    {"min",        uvec,     {uvec, one_uint},               each<ir::min<UInt, UInt>>,   {130}},
    {"max",        gen,      {gen, gen},                     each<number_max>},
    {"max",        vec,      {vec, one_float},               each<number_max>},
    {"max",        gen_int,  {gen_int, gen_int},             each<ir::max<Int, Int>>},
    {"max",        ivec,     {ivec, one_int},                each<ir::max<Int, Int>>},
    {"max",        gen_uint, {gen_uint, gen_uint},           each<ir::max<UInt, UInt>>,   {130}},
    {"max",        uvec,     {uvec, one_uint},               each<ir::max<UInt, UInt>>,   {130}},
    {"clamp",      gen,      {gen, gen, gen},                each<ir::clamp<float>>},
    {"clamp",      vec,      {vec, one_float, one_float},    each<ir::clamp<float>>},
    {"clamp",      gen_int,  {gen_int, gen_int, gen_int},    each<ir::clamp<int32_t>>,    {130}},
    {"clamp",      ivec,     {ivec, one_int, one_int},       each<ir::clamp<int32_t>>,    {130}},
    {"clamp",      gen_uint, {gen_uint, gen_uint, gen_uint}, each<ir::clamp<uint32_t>>,   {130}},
    {"clamp",      uvec,     {uvec, one_uint, one_uint},     each<ir::clamp<uint32_t>>,   {130}},
    {"mix",        gen,      {gen, gen, gen},                each<mix>},
    {"mix",        vec,      {vec, vec, one_float},          each<mix>},
    {"mix",        gen,      {gen, gen, gen_bool},           each<choose>,                {130}},
    {"step",       gen,      {gen, gen},                     each<step>},
    {"step",       vec,      {one_float, vec},               each<step>},
    {"smoothstep", gen,      {gen, gen, gen},                each<smoothstep>},
    {"smoothstep", vec,      {one_float, one_float, vec},    each<smoothstep>},
    {"isnan",      gen_bool, {gen},                          each<is_nan>,                {130}},
    {"isinf",      gen_bool, {gen},                          each<is_infinite>,           {130}},

    {"floatBitsToInt",  gen_int,  {gen},      each<ir::bit_cast<Int>>,   bit_encoding},
    {"floatBitsToUint", gen_uint, {gen},      each<ir::bit_cast<UInt>>,  bit_encoding},
    {"intBitsToFloat",  gen,      {gen_int},  each<ir::bit_cast<Float>>, bit_encoding},
    {"uintBitsToFloat", gen,      {gen_uint}, each<ir::bit_cast<Float>>, bit_encoding},

    {"length",      one_float, {gen},                 length},
    {"distance",    one_float, {gen, gen},            distance},
    {"dot",         one_float, {gen, gen},            dot},
    {"cross",       vec3,      {vec3, vec3},          cross},
    {"normalize",   gen,       {gen},                 normalize},
    {"faceforward", gen,       {gen, gen, gen},       face_forward},
    {"reflect",     gen,       {gen, gen},            reflect},
    {"refract",     gen,       {gen, gen, one_float}, refract},

    {"matrixCompMult", mat,        {mat, mat},     each<multiply>},
    {"outerProduct",   mat,        {vec, row_vec}, outer_product, {120}},
    {"transpose",      transposed, {mat},          transpose,     {120}},
    {"determinant",    one_float,  {square},       determinant,   {150}},
    {"inverse",        square,     {square},       inverse,       {140}},

    {"lessThan",         bvec,     {vec, vec},   each<less<Float>>},
    {"lessThan",         bvec,     {ivec, ivec}, each<less<Int>>},
    {"lessThan",         bvec,     {uvec, uvec}, each<less<UInt>>,          {130}},
    {"lessThanEqual",    bvec,     {vec, vec},   each<less_equal<Float>>},
    {"lessThanEqual",    bvec,     {ivec, ivec}, each<less_equal<Int>>},
    {"lessThanEqual",    bvec,     {uvec, uvec}, each<less_equal<UInt>>,    {130}},
    {"greaterThan",      bvec,     {vec, vec},   each<greater<Float>>},
    {"greaterThan",      bvec,     {ivec, ivec}, each<greater<Int>>},
    {"greaterThan",      bvec,     {uvec, uvec}, each<greater<UInt>>,       {130}},
    {"greaterThanEqual", bvec,     {vec, vec},   each<greater_equal<Float>>},
    {"greaterThanEqual", bvec,     {ivec, ivec}, each<greater_equal<Int>>},
    {"greaterThanEqual", bvec,     {uvec, uvec}, each<greater_equal<UInt>>, {130}},
    {"equal",            bvec,     {vec, vec},   each<equal<Float>>},
    {"equal",            bvec,     {ivec, ivec}, each<equal<Int>>},
    {"equal",            bvec,     {uvec, uvec}, each<equal<UInt>>,         {130}},
    {"equal",            bvec,     {bvec, bvec}, each<masks_agree>},
    {"notEqual",         bvec,     {vec, vec},   each<not_equal<Float>>},
    {"notEqual",         bvec,     {ivec, ivec}, each<not_equal<Int>>},
    {"notEqual",         bvec,     {uvec, uvec}, each<not_equal<UInt>>,     {130}},
    {"notEqual",         bvec,     {bvec, bvec}, each<masks_differ>},
    {"any",              one_bool, {bvec},       reduce<ir::Op::bit_or>},
    {"all",              one_bool, {bvec},       reduce<ir::Op::bit_and>},
    {"not",              bvec,     {bvec},       each<logical_not>},

    {"dFdx",   gen, {gen}, each<derivative_x>, {}, true},
    {"dFdy",   gen, {gen}, each<derivative_y>, {}, true},
    {"fwidth", gen, {gen}, each<filter_width>, {}, true},

    {"noise1", one_float, {gen}, noise},
    {"noise2", vec2,      {gen}, noise},
    {"noise3", vec3,      {gen}, noise},
    {"noise4", vec4,      {gen}, noise},
};
// clang-format on

BasicType instantiate(const Pattern& pattern, uint32_t n, uint32_t m) {
  switch (pattern.shape) {
    case Shape::none: return void_type;
    case Shape::fixed: return vector_type(pattern.scalar, pattern.size);
    case Shape::any:
    case Shape::vector: return vector_type(pattern.scalar, n);
    case Shape::row_vector: return vector_type(pattern.scalar, m);
    case Shape::matrix: return matrix_type(pattern.scalar, m, n);
    case Shape::transposed: return matrix_type(pattern.scalar, n, m);
    case Shape::square: return matrix_type(pattern.scalar, n, n);
  }
  unreachable();
}

BuiltInFunction instantiate(const Row& row, uint32_t n, uint32_t m) {
  BuiltInFunction function = {.result = instantiate(row.result, n, m), .is_constant = row.emit != noise};
  function.row = static_cast<uint16_t>(&row - rows);
  for (const Pattern& parameter : row.parameters) {
    if (parameter.shape != Shape::none) function.add_parameter({instantiate(parameter, n, m), parameter.is_output});
  }
  return function;
}

void add_overloads(const Row& row, std::vector<BuiltInFunction>& overloads) {
  const Shape widest = std::ranges::max(row.parameters, {}, &Pattern::shape).shape;
  const uint32_t first_n = widest >= Shape::vector ? 2 : 1;
  const uint32_t last_n = widest == Shape::fixed ? 1 : 4;
  const uint32_t last_m = widest == Shape::row_vector || widest == Shape::matrix ? 4 : 2;
  for (uint32_t n = first_n; n <= last_n; ++n) {
    for (uint32_t m = 2; m <= last_m; ++m) overloads.push_back(instantiate(row, n, m));
  }
}

}  // namespace

std::vector<BuiltInFunction> find_built_in_functions(std::string_view name, const Language& language, Stage stage) {
  std::vector<BuiltInFunction> overloads;
  for (const Row& row : rows) {
    if (row.name == name && language.has(row.availability) && (!row.fragment_only || stage == Stage::fragment)) {
      add_overloads(row, overloads);
    }
  }
  return overloads.empty() ? find_texture_functions(name, language, stage) : overloads;
}

std::vector<ir::Value> emit_built_in_function(const BuiltInFunction& function, std::span<const ir::Value> arguments,
                                              const StageStorage* storage) {
  if (function.is_texture) return emit_texture_function(function, arguments, *storage);
  Call call = {function};
  for (size_t i = 0; i < function.parameter_count && !function.parameters()[i].is_output; ++i) {
    call.arguments[i] = arguments.first(function.parameters()[i].type.component_count());
    arguments = arguments.subspan(call.arguments[i].size());
  }
  return rows[function.row].emit(call);
}

ir::Value emit_dot(std::span<const ir::Value> a, std::span<const ir::Value> b) {
  Float sum = Float(a[0]) * Float(b[0]);
  for (size_t i = 1; i < a.size(); ++i) sum = fma(Float(a[i]), Float(b[i]), sum);
  return sum;
}

}  // namespace tessera::shader::glsl
