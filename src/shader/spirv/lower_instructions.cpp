// The instructions inside a block that need pointers or have effects.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

#include "shader/builtins/lookups.h"
#include "shader/spirv/lowerer.h"
#include "shader/type_parts.h"

namespace tessera::shader::spirv {
namespace {

using builtins::AtomicKind;
using spv::StorageClass;
using enum spv::Op;

struct AtomicRow {
  Op op;
  AtomicKind kind;
  uint8_t value_operand;  // Zero if there is none, and the value is `step`.
  bool is_signed = false;
  uint8_t step = 1;
};

// clang-format off
constexpr AtomicRow atomic_rows[] = {
    {OpAtomicLoad,                AtomicKind::bit_or,           0, false, 0},
    {OpAtomicStore,               AtomicKind::exchange,         3},
    {OpAtomicExchange,            AtomicKind::exchange,         3},
    {OpAtomicCompareExchange,     AtomicKind::compare_exchange, 4},
    {OpAtomicIIncrement,          AtomicKind::add,              0},
    {OpAtomicIDecrement,          AtomicKind::subtract,         0},
    {OpAtomicIAdd,                AtomicKind::add,              3},
    {OpAtomicISub,                AtomicKind::subtract,         3},
    {OpAtomicSMin,                AtomicKind::min,              3, true},
    {OpAtomicUMin,                AtomicKind::min,              3},
    {OpAtomicSMax,                AtomicKind::max,              3, true},
    {OpAtomicUMax,                AtomicKind::max,              3},
    {OpAtomicAnd,                 AtomicKind::bit_and,          3},
    {OpAtomicOr,                  AtomicKind::bit_or,           3},
    {OpAtomicXor,                 AtomicKind::bit_xor,          3},
};
// clang-format on

const AtomicRow* find_atomic(Op op) {
  const AtomicRow* row = std::ranges::find(atomic_rows, op, &AtomicRow::op);
  return row == std::end(atomic_rows) ? nullptr : row;
}

}  // namespace

void Lowerer::run_instruction(const Instruction& instruction) {
  spend(1);
  switch (instruction.op) {
    case OpNop:
    case OpLine:
    case OpNoLine:
    case OpUndef: return;
    case OpVariable: frame_->pointers[instruction.result] = {{make_variable(instruction)}}; return;
    case OpStore: return store(instruction[0], value_of(instruction[1]));
    case OpCopyMemory: return store(instruction[0], load(instruction[1]));
    case OpControlBarrier:
    case OpMemoryBarrier: return run_barrier(instruction);
    case OpEmitVertex:
    case OpEndPrimitive:
    case OpEmitStreamVertex:
    case OpEndStreamPrimitive: return run_geometry(instruction);
    default: break;
  }
  // A pointer is worked out where it is used.
  if (instruction.type != 0 && binary_.definition(instruction.type).op == OpTypePointer) return;
  Values values = run_for_result(instruction);
  if (instruction.type != 0) define(instruction.result, std::move(values));
}

Values Lowerer::run_for_result(const Instruction& instruction) {
  const auto values = [this](Id id) { return value_of(id); };
  switch (instruction.op) {
    case OpLoad: return load(instruction[0]);
    case OpPhi: return read(frame_->phi_inputs.at(instruction.result));
    case OpFunctionCall: return call(instruction[0], instruction.from(1));
    case OpArrayLength: return array_length(instruction);
    case OpExtInst: return run_extended(instruction);
    default: break;
  }
  if (find_atomic(instruction.op)) return run_atomic(instruction);
  if (is_image_instruction(instruction.op))
    return compute_image_instruction(instruction, declarations_, values, storage_);
  return compute(instruction, declarations_, values);
}

Lowerer::Pointer Lowerer::locate(Id id) {
  std::vector<const Instruction*> chains;
  while (!globals_.contains(id) && !(frame_ && frame_->pointers.contains(id))) {
    const Instruction& chain = binary_.definition(id);
    if (chain.op != OpAccessChain && chain.op != OpInBoundsAccessChain && chain.op != OpCopyObject) {
      fail("%{} is not a pointer that can be used here", id);
    }
    spend(chain.operands.size());
    chains.push_back(&chain);
    id = chain[0];
  }
  Pointer pointer = globals_.contains(id) ? globals_.at(id) : frame_->pointers.at(id);
  for (; !chains.empty(); chains.pop_back()) follow_indices(pointer, *chains.back());
  return pointer;
}

void Lowerer::follow_indices(Pointer& pointer, const Instruction& chain) {
  Type type = declarations_.type_of(chain[0]);
  for (const Id index : chain.from(1)) {
    if (!type.is_record()) {
      if (!type.is_array() && !type.is_vector() && !type.is_matrix()) fail("%{} has too many indices", chain.result);
      pointer.places.front().choose_part(
          ir::convert(value_of(index).front(), /*from_signed=*/true, ir::Type::i32, /*to_signed=*/true));
      type = part_type(type);
      continue;
    }
    const uint32_t member = declarations_.constant_index(index);
    if (member >= type.members().size()) fail("an index of %{} is out of range", chain.result);
    if (std::exchange(pointer.is_split, false)) {
      pointer.places = {pointer.places[member]};
    } else {
      pointer.places.front().choose_part(member);
    }
    type = part_type(type, member);
  }
  if (type != declarations_.type(chain.type)) fail("%{} does not have the type that it leads to", chain.result);
}

StorageClass Lowerer::storage_class_of(Id pointer) const {
  const Instruction& type = binary_.definition(binary_.definition(pointer).type);
  if (type.op != OpTypePointer) fail("%{} is not a pointer", pointer);
  return static_cast<StorageClass>(type[0]);
}

Values Lowerer::load(Id pointer) {
  spend(declarations_.value_type(binary_.definition(pointer).type).component_count());
  Values values;
  for (const Place& place : locate(pointer).places) {
    const Values part = place.read();
    values.insert(values.end(), part.begin(), part.end());
  }
  return values;
}

void Lowerer::store(Id id, std::span<const ir::Value> values) {
  const Pointer pointer = locate(id);
  if (!pointer.is_writable) fail("%{} cannot be stored to", id);
  check_type(binary_.definition(id).type, values, id);
  if (!pointer.is_split) return pointer.places.front().write(values);
  const Type& block = declarations_.type_of(id);
  for (uint32_t i = 0; i < pointer.places.size(); ++i) {
    pointer.places[i].write(values.subspan(block.first_component_of(i), block.members()[i].type.component_count()));
  }
}

Values Lowerer::array_length(const Instruction& instruction) {
  const Type& block = declarations_.type_of(instruction[0]);
  if (!block.is_record() || instruction[1] >= block.members().size() ||
      !block.members()[instruction[1]].type.is_unsized_array()) {
    fail("%{} asks for the length of what is no runtime array", instruction.result);
  }
  Place array = locate(instruction[0]).places.front();
  array.choose_part(instruction[1]);
  return {array.length()};
}

Values Lowerer::run_extended(const Instruction& instruction) {
  const std::string set = binary_.definition(instruction[0]).string_at(0);
  const uint32_t opcode = set == "GLSL.std.450" ? instruction[1] : uint32_t{GLSLstd450Bad};
  if (opcode >= GLSLstd450InterpolateAtCentroid && opcode <= GLSLstd450InterpolateAtOffset) {
    if (storage_class_of(instruction[2]) != StorageClass::Input || storage_.stage() != Stage::fragment) {
      fail("only an input of a fragment shader can be interpolated");
    }
    ir::InterpolationPoint point;
    if (opcode == GLSLstd450InterpolateAtSample) point.sample = ir::Int(value_of(instruction[3]).front());
    if (opcode == GLSLstd450InterpolateAtOffset) {
      const Values offset = value_of(instruction[3]);
      point.offset = {ir::Float(offset.front()), ir::Float(offset.back())};
    }
    return locate(instruction[2]).places.front().interpolate(point);
  }
  Values values = compute(instruction, declarations_, [this](Id id) { return value_of(id); });
  if (opcode == GLSLstd450Modf || opcode == GLSLstd450Frexp) {
    store(instruction[3], std::span(values).last(values.size() / 2));
    values.resize(values.size() / 2);
  }
  return values;
}

Values Lowerer::run_atomic(const Instruction& instruction) {
  const AtomicRow& row = *find_atomic(instruction.op);
  const Id target = instruction[0];
  const Type& type = declarations_.type_of(target);
  if (!type.is_scalar() || type.is_wide() || type.is_boolean()) fail("atomic instructions work on 32-bit numbers");
  const ir::Value operand =
      row.value_operand != 0 ? value_of(instruction[row.value_operand]).front() : ir::UInt(row.step);
  const ir::Atomic operation =
      make_atomic(row.kind, {operand, row.is_signed},
                  row.kind == AtomicKind::compare_exchange ? value_of(instruction[5]).front() : ir::Value());
  const StorageClass storage_class = storage_class_of(target);
  if (storage_class == StorageClass::Image) return run_on_texel(binary_.definition(target), operation);
  const Pointer pointer = locate(target);
  const Place& place = pointer.places.front();
  if (storage_class == StorageClass::AtomicCounter) {
    const ir::Value counter = place.read().front();
    return {instruction.op == OpAtomicLoad ? storage_.load_counter(counter)
                                           : storage_.counter_atomic(counter, operation)};
  }
  const bool is_memory = storage_class == StorageClass::Uniform || storage_class == StorageClass::StorageBuffer ||
                         storage_class == StorageClass::Workgroup;
  if (!is_memory || !pointer.is_writable) fail("%{} is not in memory that atomic instructions work on", target);
  return {place.atomic(operation)};
}

Values Lowerer::run_on_texel(const Instruction& pointer, const ir::Atomic& operation) {
  if (pointer.op != OpImageTexelPointer) fail("%{} is not a pointer that can be used here", pointer.result);
  const BasicType image = declarations_.type_of(pointer[0]).basic();
  const Values position = value_of(pointer[1]);
  if (!image.is_image() || position.size() < builtins::image_coordinate_count(image)) {
    fail("%{} does not point into an image", pointer.result);
  }
  builtins::ImageAccess access = {ir::ImageOp::atomic, scalar_type(image.scalar), image,
                                  ir::Int(load(pointer[0]).front()), position};
  if (image.dimension == Dimension::multisample) access.sample = ir::Int(value_of(pointer[2]).front());
  access.atomic = operation;
  return access_image(access, storage_);
}

void Lowerer::run_barrier(const Instruction& instruction) {
  const bool waits = instruction.op == OpControlBarrier;
  const auto scope = [&](size_t operand) {
    return static_cast<spv::Scope>(declarations_.constant_index(instruction[operand]));
  };
  // One thread runs a whole work group, and keeps the order of its accesses.
  if (scope(waits ? 1 : 0) < spv::Scope::Workgroup) ir::memory_barrier();
  const bool has_groups = storage_.stage() == Stage::compute || storage_.stage() == Stage::tess_control;
  if (waits && has_groups && scope(0) != spv::Scope::Subgroup) ir::barrier();
}

void Lowerer::run_geometry(const Instruction& instruction) {
  if (storage_.stage() != Stage::geometry) fail("only a geometry shader emits vertices");
  const bool has_stream = instruction.op == OpEmitStreamVertex || instruction.op == OpEndStreamPrimitive;
  const uint32_t stream = has_stream ? declarations_.constant_index(instruction[0]) : 0;
  if (instruction.op == OpEndPrimitive || instruction.op == OpEndStreamPrimitive) return ir::end_primitive(stream);
  store_outputs();
  ir::emit_vertex(stream);
}

}  // namespace tessera::shader::spirv
