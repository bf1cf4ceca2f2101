#include "shader/spirv/declarations.h"

#include <algorithm>

#include "shader/source_limits.h"
#include "shader/spirv/operations.h"
#include "shader/type_parts.h"

namespace tessera::shader::spirv {
namespace {

BasicType number_type(const Instruction& instruction) {
  const uint32_t width = instruction[0];
  if (width != 32 && width != 64) fail("numbers of {} bits are not supported", width);
  if (instruction.op == Op::OpTypeFloat) return width == 32 ? float_type : double_type;
  if (instruction[1] != 0) return width == 32 ? int_type : int64_type;
  return width == 32 ? uint_type : uint64_type;
}

uint32_t checked_size(uint32_t size) {
  if (size < 2 || size > 4) fail("a vector or matrix has {} parts", size);
  return size;
}

uint32_t checked_bytes(std::optional<uint32_t> bytes, Id id) {
  if (bytes.value_or(0) % 4 != 0) fail("an offset or a stride of %{} is not a multiple of four", id);
  return bytes.value_or(0);
}

Dimension dimension_of(spv::Dim dimension, bool is_multisample) {
  switch (dimension) {
    case spv::Dim::Dim1D: return Dimension::d1;
    case spv::Dim::Dim2D: return is_multisample ? Dimension::multisample : Dimension::d2;
    case spv::Dim::Dim3D: return Dimension::d3;
    case spv::Dim::Cube: return Dimension::cube;
    case spv::Dim::Rect: return Dimension::rectangle;
    case spv::Dim::Buffer: return Dimension::buffer;
    default: fail("OpenGL has no images of dimensionality {}", static_cast<uint32_t>(dimension));
  }
}

constexpr std::pair<Decoration, uint8_t> memory_decorations[] = {
    {Decoration::NonWritable, memory_qualifier::readonly}, {Decoration::NonReadable, memory_qualifier::writeonly},
    {Decoration::Coherent, memory_qualifier::coherent},    {Decoration::Volatile, memory_qualifier::is_volatile},
    {Decoration::Restrict, memory_qualifier::is_restrict},
};

constexpr std::pair<Decoration, std::optional<uint32_t> Qualifiers::*> numbered_decorations[] = {
    {Decoration::Location, &Qualifiers::location}, {Decoration::Component, &Qualifiers::component},
    {Decoration::Index, &Qualifiers::index},       {Decoration::Binding, &Qualifiers::binding},
    {Decoration::Offset, &Qualifiers::offset},     {Decoration::MatrixStride, &Qualifiers::matrix_stride},
};

}  // namespace

Declarations::Declarations(const Binary& binary, const Specialisation& specialisation) : binary_(binary) {
  for (const Instruction& instruction : binary.instructions()) {
    if (std::optional<Type> type = read_type(instruction)) {
      types_[instruction.result] = std::move(*type);
    } else if (std::optional<std::vector<uint64_t>> bits = read_constant(instruction, specialisation)) {
      if (bits->size() != value_type(instruction.type).component_count()) {
        fail("the constant %{} does not fit its type", instruction.result);
      }
      spend(bits->size());
      constants_[instruction.result] = std::move(*bits);
    }
  }
}

void Declarations::spend(size_t components) {
  work_ += components;
  if (work_ > max_inlined_size) fail("the constants pass the limit of {} components", max_inlined_size);
}

const Type& Declarations::type(Id type_id) const {
  const auto found = types_.find(type_id);
  if (found == types_.end()) fail("%{} is not a type that OpenGL has", type_id);
  return found->second;
}

const Type& Declarations::value_type(Id type_id) const {
  const Type& found = type(type_id);
  if (found.component_count() > max_components) fail("a value passes the limit of {} components", max_components);
  if (!found.is_basic() && has_part<&Type::is_unsized_array>(found)) {
    fail("only the last member of a storage block may be a runtime array");
  }
  return found;
}

const std::vector<uint64_t>& Declarations::constant(Id id) const {
  const auto found = constants_.find(id);
  if (found == constants_.end()) fail("%{} must be a constant", id);
  return found->second;
}

uint32_t Declarations::constant_index(Id id) const {
  return static_cast<uint32_t>(std::min<uint64_t>(constant(id).front(), UINT32_MAX));
}

Values Declarations::emit_constant(Id id) const {
  const std::vector<uint64_t>& bits = constant(id);
  const std::vector<Scalar> scalars = component_scalars(type_of(id));
  Values values(scalars.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = make_constant(scalars[i], bits[i]);
  return values;
}

Qualifiers Declarations::qualifiers(Target target, Qualifiers inherited) const {
  const auto has = [&](Decoration decoration) { return binary_.has(target, decoration); };
  Qualifiers qualifiers = inherited;
  for (const auto& [decoration, field] : numbered_decorations) qualifiers.*field = binary_.find(target, decoration);
  for (const auto& [decoration, bit] : memory_decorations) qualifiers.memory |= has(decoration) ? bit : 0;
  checked_bytes(qualifiers.offset, target.id);
  checked_bytes(qualifiers.matrix_stride, target.id);
  if (has(Decoration::NoPerspective)) qualifiers.interpolation = Interpolation::noperspective;
  if (has(Decoration::Flat)) qualifiers.interpolation = Interpolation::flat;
  if (has(Decoration::Centroid)) qualifiers.sampling = Sampling::centroid;
  if (has(Decoration::Sample)) qualifiers.sampling = Sampling::sample;
  qualifiers.invariant |= has(Decoration::Invariant);
  qualifiers.patch |= has(Decoration::Patch);
  qualifiers.row_major = has(Decoration::RowMajor);
  qualifiers.stream = binary_.find(target, Decoration::Stream).value_or(inherited.stream);
  qualifiers.xfb_buffer = binary_.find(target, Decoration::XfbBuffer).value_or(inherited.xfb_buffer);
  return qualifiers;
}

std::optional<Type> Declarations::read_type(const Instruction& instruction) const {
  switch (instruction.op) {
    case Op::OpTypeVoid: return Type(void_type);
    case Op::OpTypeBool: return Type(bool_type);
    case Op::OpTypeInt:
    case Op::OpTypeFloat: return Type(number_type(instruction));
    case Op::OpTypeVector: return Type(vector_type(type(instruction[0]).scalar, checked_size(instruction[1])));
    case Op::OpTypeMatrix: {
      const Type& column = type(instruction[0]);
      return Type(matrix_type(column.scalar, checked_size(instruction[1]), checked_size(column.rows)));
    }
    case Op::OpTypeImage: return Type(read_image(instruction));
    case Op::OpTypeSampledImage: return type(instruction[0]);
    case Op::OpTypeSampler: fail("OpenGL has no samplers apart from their images");
    case Op::OpTypeArray:
    case Op::OpTypeRuntimeArray: return read_array(instruction);
    case Op::OpTypeStruct: return read_structure(instruction);
    case Op::OpTypePointer: return type(instruction[1]);
    default: return std::nullopt;
  }
}

Type Declarations::read_array(const Instruction& instruction) const {
  const Type& element = type(instruction[0]);
  const uint32_t length = instruction.op == Op::OpTypeArray ? constant_index(instruction[1]) : 0;
  if (instruction.op == Op::OpTypeArray && (length == 0 || length > INT32_MAX)) {
    fail("the length of the array type %{} is not positive", instruction.result);
  }
  if (element.is_void() || element.is_unsized_array()) fail("an array's elements have no size");
  const uint32_t stride =
      checked_bytes(binary_.find({instruction.result}, Decoration::ArrayStride), instruction.result);
  return Type::array_of(element, length, stride);
}

Type Declarations::read_structure(const Instruction& instruction) const {
  std::vector<Member> members;
  for (const Id member_type : instruction.operands) {
    const Type& member = type(member_type);
    if (member.is_void()) fail("a member of the structure %{} is void", instruction.result);
    members.push_back({"", member, qualifiers({instruction.result, static_cast<uint32_t>(members.size())})});
  }
  if (members.empty()) fail("the structure %{} has no members", instruction.result);
  return Type::structure("", std::move(members));
}

BasicType Declarations::read_image(const Instruction& instruction) const {
  const Type& texel = type(instruction[0]);
  if (!texel.is_scalar() || texel.is_wide() || texel.is_boolean()) fail("an image's texels must be 32-bit numbers");
  const Dimension dimension = dimension_of(static_cast<spv::Dim>(instruction[1]), instruction[4] != 0);
  const bool layered = instruction[3] != 0;
  const bool is_flat = dimension == Dimension::d1 || dimension == Dimension::d2 || dimension == Dimension::cube;
  if (layered && !is_flat && dimension != Dimension::multisample) fail("OpenGL has no arrays of this kind of image");
  if (instruction[5] == 2) return image_type(texel.scalar, dimension, layered);
  const bool shadow = instruction[2] == 1 && texel.is_floating() && (is_flat || dimension == Dimension::rectangle);
  return sampler_type(texel.scalar, dimension, layered, shadow);
}

std::optional<std::vector<uint64_t>> Declarations::read_constant(const Instruction& instruction,
                                                                 const Specialisation& specialisation) {
  using Bits = std::vector<uint64_t>;
  const auto given = [&]() -> std::optional<uint32_t> {
    const std::optional<uint32_t> id = binary_.find({instruction.result}, Decoration::SpecId);
    return id && specialisation.contains(*id) ? std::optional(specialisation.at(*id)) : std::nullopt;
  };
  switch (instruction.op) {
    case Op::OpConstantTrue:
    case Op::OpSpecConstantTrue: return Bits{given().value_or(1) != 0};
    case Op::OpConstantFalse:
    case Op::OpSpecConstantFalse: return Bits{given().value_or(0) != 0};
    case Op::OpConstant:
    case Op::OpSpecConstant:
      if (given()) return Bits{*given()};
      return Bits{instruction[0] | (type(instruction.type).is_wide() ? uint64_t{instruction[1]} << 32 : 0)};
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite: {
      Bits bits;
      for (size_t i = 0; i < instruction.operands.size() && bits.size() <= max_components; ++i) {
        bits.insert(bits.end(), constant(instruction[i]).begin(), constant(instruction[i]).end());
      }
      return bits;
    }
    case Op::OpConstantNull:
    case Op::OpUndef: return Bits(value_type(instruction.type).component_count());
    case Op::OpSpecConstantOp:
      return fold({static_cast<Op>(instruction[0]), instruction.type, instruction.result, instruction.from(1)});
    default: return std::nullopt;
  }
}

std::vector<uint64_t> Declarations::fold(const Instruction& instruction) {
  ir::Builder builder;
  builder.throw_on_misuse();
  std::vector<uint64_t> bits;
  // Picking one component out of an array takes as long as the array is large.
  const auto value_of = [this](Id id) {
    spend(constant(id).size());
    return emit_constant(id);
  };
  for (const ir::Value value : compute(instruction, *this, value_of)) {
    const std::optional<uint64_t> folded = ir::constant_bits(value);
    if (!folded) fail("%{} is not a constant", instruction.result);
    bits.push_back(*folded);
  }
  return bits;
}

}  // namespace tessera::shader::spirv
