// The built-in functions whose results depend on their arguments alone, and derivatives.
#include "ir/maths.h"
#include "shader/builtins/bits.h"
#include "shader/builtins/common.h"
#include "shader/builtins/linear_algebra.h"
#include "shader/glsl/features.h"
#include "shader/glsl/library/function_families.h"
#include "shader/glsl/library/signatures.h"

namespace tessera::shader::glsl {
namespace {

using namespace builtins;
using namespace signatures;
using enum Extension;

constexpr Pattern gen_float = gen_of(Scalar::float32);
constexpr Pattern gen_double = gen_of(Scalar::float64);
constexpr Pattern gen_int = gen_of(Scalar::int32);
constexpr Pattern gen_bool = gen_of(Scalar::boolean);
constexpr Pattern gen3 = {Shape::fixed, {}, 3};
constexpr Pattern vec3 = fixed(Scalar::float32, 3);
constexpr Pattern vec4 = fixed(Scalar::float32, 4);
constexpr Pattern ivec2 = fixed(Scalar::int32, 2);
constexpr Pattern uvec2 = fixed(Scalar::uint32, 2);
constexpr Pattern vec = {Shape::vector};
constexpr Pattern bvec = {Shape::vector, Scalar::boolean};
constexpr Pattern row_vec = {Shape::row_vector};
constexpr Pattern mat = {Shape::matrix};
constexpr Pattern transposed = {Shape::transposed};
constexpr Pattern square = {Shape::square};

constexpr Availability version_130 = since(130, 300);
constexpr Availability shader4 = features::version3;
// New in GLSL 1.30, but older desktop programs use them.
constexpr Availability integer_extremes = since(110, 300);
constexpr Availability integer_mix = since(450, 310, ext_shader_integer_mix | arb_es3_1_compatibility);
constexpr Availability bit_encoding = since(330, 300, arb_shader_bit_encoding | arb_gpu_shader5);
constexpr Availability bit_fields = since(400, 310, arb_gpu_shader5 | mesa_shader_integer_functions);
constexpr Availability fused = features::shader5;
constexpr Availability unorm_2x16 = since(400, 300, arb_shading_language_packing | arb_gpu_shader5);
constexpr Availability other_2x16 = since(420, 300, arb_shading_language_packing);
constexpr Availability any_4x8 = since(400, 310, arb_shading_language_packing | arb_gpu_shader5);
constexpr Availability trinary = {never, amd_shader_trinary_minmax};
constexpr Availability derivatives = since(110, 300, oes_standard_derivatives);
constexpr Availability derivative_control = {450, arb_derivative_control};

// GLSL 4.40 settled that noise is zero, as it had long been in practice.
Values noise(const Call& call) { return Values(call.result.rows, ir::Float(0)); }

struct Row {
  std::string_view name;
  Signature signature;
  builtins::Function emit;
  Availability availability = {};
  bool fragment_only = false;
};

// clang-format off
constexpr Row rows[] = {
    {"radians",     {floats, gen, {gen}},      each<radians>},
    {"degrees",     {floats, gen, {gen}},      each<degrees>},
    {"sin",         {floats, gen, {gen}},      each<ir::sin>},
    {"cos",         {floats, gen, {gen}},      each<ir::cos>},
    {"tan",         {floats, gen, {gen}},      each<ir::tan>},
    {"asin",        {floats, gen, {gen}},      each<ir::asin>},
    {"acos",        {floats, gen, {gen}},      each<ir::acos>},
    {"atan",        {floats, gen, {gen}},      each<ir::atan>},
    {"atan",        {floats, gen, {gen, gen}}, each<ir::atan2>},
    {"sinh",        {floats, gen, {gen}},      each<ir::sinh>,  version_130},
    {"cosh",        {floats, gen, {gen}},      each<ir::cosh>,  version_130},
    {"tanh",        {floats, gen, {gen}},      each<ir::tanh>,  version_130},
    {"asinh",       {floats, gen, {gen}},      each<ir::asinh>, version_130},
    {"acosh",       {floats, gen, {gen}},      each<ir::acosh>, version_130},
    {"atanh",       {floats, gen, {gen}},      each<ir::atanh>, version_130},
    {"pow",         {floats, gen, {gen, gen}}, each<ir::pow>},
    {"exp",         {floats, gen, {gen}},      each<ir::exp>},
    {"log",         {floats, gen, {gen}},      each<ir::log>},
    {"exp2",        {floats, gen, {gen}},      each<ir::exp2>},
    {"log2",        {floats, gen, {gen}},      each<ir::log2>},
    {"sqrt",        {reals,  gen, {gen}},      each<builtins::sqrt>},
    {"inversesqrt", {reals,  gen, {gen}},      each<inverse_sqrt>},

    {"abs",        {reals,            gen,      {gen}},                each<builtins::abs>},
    {"abs",        {ints | int64s,    gen,      {gen}},                each<builtins::abs>,   shader4},
    {"sign",       {reals,            gen,      {gen}},                each<sign>},
    {"sign",       {ints | int64s,    gen,      {gen}},                each<sign>,            shader4},
    {"floor",      {reals,            gen,      {gen}},                each<builtins::floor>},
    {"ceil",       {reals,            gen,      {gen}},                each<builtins::ceil>},
    {"trunc",      {reals,            gen,      {gen}},                each<builtins::trunc>, version_130},
    {"truncate",   {floats,           gen,      {gen}},                each<builtins::trunc>, {never, ext_gpu_shader4}},
    {"round",      {reals,            gen,      {gen}},                each<round_even>,      shader4},
    {"roundEven",  {reals,            gen,      {gen}},                each<round_even>,      version_130},
    {"fract",      {reals,            gen,      {gen}},                each<fract>},
    {"mod",        {reals,            gen,      {gen, gen}},           each<mod>},
    {"mod",        {reals,            vec,      {vec, one}},           each<mod>},
    {"modf",       {reals,            gen,      {gen, out(gen)}},      builtins::modf,        version_130},
    {"min",        {reals,            gen,      {gen, gen}},           each<min>},
    {"min",        {reals,            vec,      {vec, one}},           each<min>},
    {"min",        {integers,         gen,      {gen, gen}},           each<min>,             integer_extremes},
    {"min",        {integers,         vec,      {vec, one}},           each<min>,             integer_extremes},
    {"max",        {reals,            gen,      {gen, gen}},           each<max>},
    {"max",        {reals,            vec,      {vec, one}},           each<max>},
    {"max",        {integers,         gen,      {gen, gen}},           each<max>,             integer_extremes},
    {"max",        {integers,         vec,      {vec, one}},           each<max>,             integer_extremes},
    {"clamp",      {reals,            gen,      {gen, gen, gen}},      each<clamp>},
    {"clamp",      {reals,            vec,      {vec, one, one}},      each<clamp>},
    {"clamp",      {integers,         gen,      {gen, gen, gen}},      each<clamp>,           shader4},
    {"clamp",      {integers,         vec,      {vec, one, one}},      each<clamp>,           shader4},
    {"min3",       {floats | words,   gen,      {gen, gen, gen}},      each<min3>,            trinary},
    {"max3",       {floats | words,   gen,      {gen, gen, gen}},      each<max3>,            trinary},
    {"mid3",       {floats | words,   gen,      {gen, gen, gen}},      each<mid3>,            trinary},
    {"mix",        {reals,            gen,      {gen, gen, gen}},      each<mix>},
    {"mix",        {reals,            vec,      {vec, vec, one}},      each<mix>},
    {"mix",        {reals,            gen,      {gen, gen, gen_bool}}, each<choose>,          version_130},
    {"mix",        {integers | bools, gen,      {gen, gen, gen_bool}}, each<choose>,          integer_mix},
    {"step",       {reals,            gen,      {gen, gen}},           each<step>},
    {"step",       {reals,            vec,      {one, vec}},           each<step>},
    {"smoothstep", {reals,            gen,      {gen, gen, gen}},      each<smoothstep>},
    {"smoothstep", {reals,            vec,      {one, one, vec}},      each<smoothstep>},
    {"isnan",      {reals,            gen_bool, {gen}},                each<is_nan>,          version_130},
    {"isinf",      {reals,            gen_bool, {gen}},                each<is_infinite>,     version_130},
    {"fma",        {reals,            gen,      {gen, gen, gen}},      each<multiply_add>,    fused},
    {"frexp",      {reals,            gen,      {gen, out(gen_int)}},  builtins::frexp,       bit_fields},
    {"ldexp",      {reals,            gen,      {gen, gen_int}},       each<builtins::ldexp>, bit_fields},

    {"floatBitsToInt",     {ints,    gen,        {gen_float}},  reinterpret,  bit_encoding},
    {"floatBitsToUint",    {uints,   gen,        {gen_float}},  reinterpret,  bit_encoding},
    {"intBitsToFloat",     {ints,    gen_float,  {gen}},        reinterpret,  bit_encoding},
    {"uintBitsToFloat",    {uints,   gen_float,  {gen}},        reinterpret,  bit_encoding},
    {"doubleBitsToInt64",  {int64s,  gen,        {gen_double}}, reinterpret},
    {"doubleBitsToUint64", {uint64s, gen,        {gen_double}}, reinterpret},
    {"int64BitsToDouble",  {int64s,  gen_double, {gen}},        reinterpret},
    {"uint64BitsToDouble", {uint64s, gen_double, {gen}},        reinterpret},
    {"packDouble2x32",     {doubles, one,        {uvec2}},      reinterpret},
    {"packInt2x32",        {int64s,  one,        {ivec2}},      reinterpret},
    {"packUint2x32",       {uint64s, one,        {uvec2}},      reinterpret},
    {"unpackDouble2x32",   {doubles, uvec2,      {one}},        reinterpret},
    {"unpackInt2x32",      {int64s,  ivec2,      {one}},        reinterpret},
    {"unpackUint2x32",     {uint64s, uvec2,      {one}},        reinterpret},
    {"packUnorm2x16",      {uints,   one,        {vec2}},       pack_unorm,   unorm_2x16},
    {"packSnorm2x16",      {uints,   one,        {vec2}},       pack_snorm,   other_2x16},
    {"packHalf2x16",       {uints,   one,        {vec2}},       pack_half,    other_2x16},
    {"packUnorm4x8",       {uints,   one,        {vec4}},       pack_unorm,   any_4x8},
    {"packSnorm4x8",       {uints,   one,        {vec4}},       pack_snorm,   any_4x8},
    {"unpackUnorm2x16",    {uints,   vec2,       {one}},        unpack_unorm, unorm_2x16},
    {"unpackSnorm2x16",    {uints,   vec2,       {one}},        unpack_snorm, other_2x16},
    {"unpackHalf2x16",     {uints,   vec2,       {one}},        unpack_half,  other_2x16},
    {"unpackUnorm4x8",     {uints,   vec4,       {one}},        unpack_unorm, any_4x8},
    {"unpackSnorm4x8",     {uints,   vec4,       {one}},        unpack_snorm, any_4x8},

    {"length",      {reals, one,  {gen}},           length},
    {"distance",    {reals, one,  {gen, gen}},      distance},
    {"dot",         {reals, one,  {gen, gen}},      dot},
    {"cross",       {reals, gen3, {gen3, gen3}},    cross},
    {"normalize",   {reals, gen,  {gen}},           normalize},
    {"faceforward", {reals, gen,  {gen, gen, gen}}, face_forward},
    {"reflect",     {reals, gen,  {gen, gen}},      reflect},
    {"refract",     {reals, gen,  {gen, gen, one}}, refract},

    {"matrixCompMult", {reals, mat,        {mat, mat}},     each<multiply>},
    {"outerProduct",   {reals, mat,        {vec, row_vec}}, outer_product, since(120, 300)},
    {"transpose",      {reals, transposed, {mat}},          transpose,     since(120, 300)},
    {"determinant",    {reals, one,        {square}},       determinant,   since(150, 300)},
    {"inverse",        {reals, square,     {square}},       inverse,       since(140, 300)},

    {"lessThan",         {numbers,         bvec, {vec, vec}}, each<less>},
    {"lessThanEqual",    {numbers,         bvec, {vec, vec}}, each<less_equal>},
    {"greaterThan",      {numbers,         bvec, {vec, vec}}, each<greater>},
    {"greaterThanEqual", {numbers,         bvec, {vec, vec}}, each<greater_equal>},
    {"equal",            {numbers | bools, bvec, {vec, vec}}, each<equal>},
    {"notEqual",         {numbers | bools, bvec, {vec, vec}}, each<not_equal>},
    {"any",              {bools,           one,  {vec}},      any},
    {"all",              {bools,           one,  {vec}},      all},
    {"not",              {bools,           vec,  {vec}},      each<logical_not>},

    {"uaddCarry",       {uints, gen,     {gen, gen, out(gen)}},           add_with_carry,       bit_fields},
    {"usubBorrow",      {uints, gen,     {gen, gen, out(gen)}},           subtract_with_borrow, bit_fields},
    {"umulExtended",    {uints, nothing, {gen, gen, out(gen), out(gen)}}, multiply_high_low,    bit_fields},
    {"imulExtended",    {ints,  nothing, {gen, gen, out(gen), out(gen)}}, multiply_high_low,    bit_fields},
    {"bitfieldExtract", {words, gen,     {gen, one_int, one_int}},        each<extract_bits>,   bit_fields},
    {"bitfieldInsert",  {words, gen,     {gen, gen, one_int, one_int}},   each<insert_bits>,    bit_fields},
    {"bitfieldReverse", {words, gen,     {gen}},                          each<reverse_bits>,   bit_fields},
    {"bitCount",        {words, gen_int, {gen}},                          each<ir::popcount>,   bit_fields},
    {"findLSB",         {words, gen_int, {gen}},                          each<lowest_bit>,     bit_fields},
    {"findMSB",         {words, gen_int, {gen}},                          each<highest_bit>,    bit_fields},

    {"dFdx",         {floats, gen, {gen}}, each<derivative_x>,        derivatives,        true},
    {"dFdy",         {floats, gen, {gen}}, each<derivative_y>,        derivatives,        true},
    {"fwidth",       {floats, gen, {gen}}, each<filter_width>,        derivatives,        true},
    {"dFdxFine",     {floats, gen, {gen}}, each<derivative_x>,        derivative_control, true},
    {"dFdyFine",     {floats, gen, {gen}}, each<derivative_y>,        derivative_control, true},
    {"fwidthFine",   {floats, gen, {gen}}, each<filter_width>,        derivative_control, true},
    {"dFdxCoarse",   {floats, gen, {gen}}, each<coarse_derivative_x>, derivative_control, true},
    {"dFdyCoarse",   {floats, gen, {gen}}, each<coarse_derivative_y>, derivative_control, true},
    {"fwidthCoarse", {floats, gen, {gen}}, each<coarse_filter_width>, derivative_control, true},

    {"noise1", {floats, one,  {gen}}, noise, desktop_only},
    {"noise2", {floats, vec2, {gen}}, noise, desktop_only},
    {"noise3", {floats, vec3, {gen}}, noise, desktop_only},
    {"noise4", {floats, vec4, {gen}}, noise, desktop_only},
};
// clang-format on

}  // namespace

void find_arithmetic_functions(std::string_view name, const Language& language, Stage stage, Overloads& overloads) {
  for (const Row& row : rows) {
    if (row.name != name || (row.fragment_only && stage != Stage::fragment)) continue;
    const BuiltInFunction model = {.is_constant = row.emit != noise, .row = static_cast<uint16_t>(&row - rows)};
    add_overloads(row.signature, row.availability, language, model, overloads);
  }
}

Values emit_arithmetic_function(const CallSite& site) { return rows[site.function.row].emit(site.call()); }

}  // namespace tessera::shader::glsl
