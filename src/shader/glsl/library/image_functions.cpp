#include "shader/builtins/lookups.h"
#include "shader/glsl/features.h"
#include "shader/glsl/library/function_families.h"
#include "shader/glsl/library/signatures.h"

namespace tessera::shader::glsl {
namespace {

using builtins::AtomicKind;
using ir::ImageOp;
using namespace signatures;
using enum Extension;

struct Row {
  std::string_view name;
  ImageOp op;
  ScalarSet scalars;
  Availability availability;
  AtomicKind atomic = AtomicKind::add;
};

using features::images;
constexpr Availability atomics = since(420, 320, arb_shader_image_load_store | oes_shader_image_atomic);
constexpr Availability float_exchange =
    since(450, 320, arb_es3_1_compatibility | oes_shader_image_atomic | nv_shader_atomic_float);

// clang-format off
constexpr Row rows[] = {
    {"imageLoad",           ImageOp::load,    floats | words, images},
    {"imageStore",          ImageOp::store,   floats | words, images},
    {"imageSize",           ImageOp::size,    floats | words, since(430, 310, arb_shader_image_size)},
    {"imageSamples",        ImageOp::samples, floats | words, {450, arb_shader_texture_image_samples}},
    {"imageAtomicAdd",      ImageOp::atomic,  words,  atomics,                         AtomicKind::add},
    {"imageAtomicAdd",      ImageOp::atomic,  floats, {never, nv_shader_atomic_float}, AtomicKind::add},
    {"imageAtomicMin",      ImageOp::atomic,  words,  atomics,                         AtomicKind::min},
    {"imageAtomicMax",      ImageOp::atomic,  words,  atomics,                         AtomicKind::max},
    {"imageAtomicAnd",      ImageOp::atomic,  words,  atomics,                         AtomicKind::bit_and},
    {"imageAtomicOr",       ImageOp::atomic,  words,  atomics,                         AtomicKind::bit_or},
    {"imageAtomicXor",      ImageOp::atomic,  words,  atomics,                         AtomicKind::bit_xor},
    {"imageAtomicExchange", ImageOp::atomic,  words,  atomics,                         AtomicKind::exchange},
    {"imageAtomicExchange", ImageOp::atomic,  floats, float_exchange,                  AtomicKind::exchange},
    {"imageAtomicCompSwap", ImageOp::atomic,  words,  atomics,                         AtomicKind::compare_exchange},
};
// clang-format on

// Each dimension, and whether it is layered.
constexpr std::pair<Dimension, bool> image_shapes[] = {
    {Dimension::d1, false},          {Dimension::d1, true},          {Dimension::d2, false},
    {Dimension::d2, true},           {Dimension::d3, false},         {Dimension::cube, false},
    {Dimension::cube, true},         {Dimension::rectangle, false},  {Dimension::buffer, false},
    {Dimension::multisample, false}, {Dimension::multisample, true},
};

bool is_query(const Row& row) { return row.op == ImageOp::size || row.op == ImageOp::samples; }

BuiltInFunction make_overload(const Row& row, BasicType image) {
  BuiltInFunction function = {.family = Family::image, .row = static_cast<uint16_t>(&row - rows)};
  if (is_query(row)) {
    function.result = vector_type(Scalar::int32, row.op == ImageOp::size ? builtins::extent_count(image) : 1);
    function.add_parameter({image});
    return function;
  }
  const BasicType data = vector_type(image.scalar, row.op == ImageOp::atomic ? 1 : 4);
  if (row.op != ImageOp::store) function.result = data;
  function.add_parameter({image, row.op == ImageOp::load    ? Demand::readable_image
                                 : row.op == ImageOp::store ? Demand::writable_image
                                                            : Demand::atomic_image});
  function.add_parameter({vector_type(Scalar::int32, builtins::image_coordinate_count(image))});
  if (image.dimension == Dimension::multisample) function.add_parameter({int_type});
  if (row.atomic == AtomicKind::compare_exchange) function.add_parameter({data});
  if (row.op != ImageOp::load) function.add_parameter({data});
  return function;
}

}  // namespace

void find_image_functions(std::string_view name, const Language& language, Stage, Overloads& overloads) {
  for (const Row& row : rows) {
    if (row.name != name || !language.has(row.availability)) continue;
    for (const auto& [dimension, layered] : image_shapes) {
      if (row.op == ImageOp::samples && dimension != Dimension::multisample) continue;
      for (const Scalar scalar : {Scalar::float32, Scalar::int32, Scalar::uint32}) {
        if (row.scalars & set_of(scalar))
          overloads.push_back(make_overload(row, image_type(scalar, dimension, layered)));
      }
    }
  }
}

Values emit_image_function(const CallSite& site) {
  const Row& row = rows[site.function.row];
  const std::span arguments = std::span(site.arguments).first(site.function.parameter_count);
  const BasicType image = arguments[0].type;
  builtins::ImageAccess access = {row.op, site.function.result, image, arguments[0].at<ir::Int>(0)};
  if (!is_query(row)) {
    access.position = arguments[1].components;
    if (image.dimension == Dimension::multisample) access.sample = arguments[2].at<ir::Int>(0);
  }
  if (row.op == ImageOp::store) access.texel = arguments.back().components;
  if (row.op == ImageOp::atomic) {
    access.atomic = make_atomic(row.atomic, arguments.back().at(0), arguments[arguments.size() - 2].at(0));
  }
  return access_image(access, *site.storage);
}

}  // namespace tessera::shader::glsl
