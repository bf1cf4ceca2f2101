#include "jit/writer.h"

#include <sys/syscall.h>

#include <cstddef>
#include <ctime>
#include <string>

#include "base/check.h"

namespace tessera::jit {
namespace {

constexpr uint32_t widest_alignment = 64;

void set_metadata(LLVMContextRef context, Value instruction, std::string_view kind, std::span<LLVMMetadataRef> fields) {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind.data(), kind.size()),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, fields.data(), fields.size())));
}

}  // namespace

Writer::Writer(LLVMModuleRef module, const Target& target)
    : target_(target),
      module_(module),
      context_(LLVMGetModuleContext(module)),
      builder_(LLVMCreateBuilderInContext(context_)),
      locals_builder_(LLVMCreateBuilderInContext(context_)) {
  Type parameters[] = {scalar_type(ir::Type::pointer), integer_type(32), scalar_type(ir::Type::pointer)};
  function_ = LLVMAddFunction(module, entry_name, LLVMFunctionType(LLVMVoidTypeInContext(context_), parameters, 3, 0));
  LLVMPositionBuilderAtEnd(locals_builder_, new_block());
  first_block_ = new_block();
  move_to(first_block_);
}

Writer::~Writer() {
  LLVMDisposeBuilder(builder_);
  LLVMDisposeBuilder(locals_builder_);
}

Type Writer::scalar_type(ir::Type type) const {
  if (type == ir::Type::f32) return LLVMFloatTypeInContext(context_);
  if (type == ir::Type::f64) return LLVMDoubleTypeInContext(context_);
  if (type == ir::Type::pointer) return LLVMPointerTypeInContext(context_, 0);
  return integer_type(ir::bit_width(type));
}

Type Writer::vector_type(ir::Type type) const {
  const bool is_wide_mask = type == ir::Type::mask && !target_.has_mask_registers;
  return LLVMVectorType(is_wide_mask ? integer_type(32) : scalar_type(type), target_.width);
}

Type Writer::like(Value shape, Type element) {
  return length(shape) == 0 ? element : LLVMVectorType(element, length(shape));
}

Type Writer::element_type(Value value) {
  return length(value) == 0 ? LLVMTypeOf(value) : LLVMGetElementType(LLVMTypeOf(value));
}

uint32_t Writer::length(Value value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind ? LLVMGetVectorSize(LLVMTypeOf(value)) : 0;
}

Value Writer::integer_like(Value shape, uint64_t value) {
  const uint64_t in_range = value & ~uint64_t{0} >> (64 - LLVMGetIntTypeWidth(element_type(shape)));
  return splat(LLVMConstInt(element_type(shape), in_range, 0), length(shape));
}

Value Writer::real_like(Value shape, double value) {
  return splat(LLVMConstReal(element_type(shape), value), length(shape));
}

Value Writer::ramp(uint32_t first, uint32_t step) const {
  Values elements = make_values(target_.width, [&](uint32_t lane) { return i32(first + lane * step); });
  return LLVMConstVector(elements.data(), elements.size());
}

Value Writer::constant_bytes(std::span<const uint8_t> bytes) {
  const Value contents =
      LLVMConstStringInContext2(context_, reinterpret_cast<const char*>(bytes.data()), bytes.size(), 1);
  const Value global = LLVMAddGlobal(module_, LLVMTypeOf(contents), "");
  LLVMSetInitializer(global, contents);
  LLVMSetGlobalConstant(global, 1);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetAlignment(global, widest_alignment);
  return global;
}

Value Writer::intrinsic(std::string_view name, std::initializer_list<Type> overloads,
                        std::initializer_list<Value> operands) {
  const std::string full_name = "llvm." + std::string(name);
  const unsigned id = LLVMLookupIntrinsicID(full_name.data(), full_name.size());
  TESSERA_CHECK(id != 0);
  std::vector<Type> types = overloads;
  Values values = operands;
  const Value callee = LLVMGetIntrinsicDeclaration(module_, id, types.data(), types.size());
  return LLVMBuildCall2(builder_, LLVMGlobalGetValueType(callee), callee, values.data(), values.size(), "");
}

Value Writer::same_type_intrinsic(std::string_view name, std::initializer_list<Value> operands) {
  return intrinsic(name, {LLVMTypeOf(*operands.begin())}, operands);
}

Value Writer::opaque(Value value) {
  Type type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind) return same_type_intrinsic("arithmetic.fence", {value});
  constexpr std::string_view same_register = "=r,0";
  const Type signature = LLVMFunctionType(type, &type, 1, 0);
  const Value nothing =
      LLVMGetInlineAsm(signature, "", 0, same_register.data(), same_register.size(), 0, 0, LLVMInlineAsmDialectATT, 0);
  const Value call = LLVMBuildCall2(builder_, signature, nothing, &value, 1, "");
  // With the value 0, "memory" says that the call accesses none.
  for (const std::string_view name : {"memory", "nounwind", "willreturn"}) {
    const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(context_, kind, 0));
  }
  return call;
}

Value Writer::splat(Value scalar, uint32_t count) {
  if (count == 0) return scalar;
  if (LLVMIsConstant(scalar)) return LLVMConstVector(Values(count, scalar).data(), count);
  const Value nothing = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
  const Value first = LLVMBuildInsertElement(builder_, nothing, scalar, i32(0), "");
  return shuffle(first, nothing, count, [](uint32_t) { return 0U; });
}

Value Writer::gather(std::span<const Value> scalars) {
  Value vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalars[0]), scalars.size()));
  for (uint32_t i = 0; i < scalars.size(); ++i) {
    vector = LLVMBuildInsertElement(builder_, vector, scalars[i], i32(i), "");
  }
  return vector;
}

Value Writer::shuffle(Value a, Value b, uint32_t count, FunctionRef<uint32_t(uint32_t)> index) {
  Values indices = make_values(count, [&](uint32_t i) { return i32(index(i)); });
  return LLVMBuildShuffleVector(builder_, a, b, LLVMConstVector(indices.data(), count), "");
}

Value Writer::shuffle_quads(Value a, Value b, std::array<uint32_t, 4> index) {
  const uint32_t count = length(a);
  return shuffle(a, b, count, [&](uint32_t i) { return index[i % 4] / 4 * count + i / 4 * 4 + index[i % 4] % 4; });
}

Value Writer::slice(Value vector, uint32_t first, uint32_t count) {
  if (count == length(vector)) return vector;
  return shuffle(vector, LLVMGetPoison(LLVMTypeOf(vector)), count, [&](uint32_t i) { return first + i; });
}

Value Writer::join(std::span<const Value> vectors) {
  if (vectors.size() == 1) return vectors[0];
  const Value low = join(vectors.first(vectors.size() / 2));
  const Value high = join(vectors.last(vectors.size() / 2));
  return shuffle(low, high, 2 * length(low), [](uint32_t i) { return i; });
}

Value Writer::to_mask(Value condition) {
  if (length(condition) == 0 || target_.has_mask_registers) return condition;
  return cast(LLVMSExt, condition, integer_type(32));
}

Value Writer::to_condition(Value mask) {
  return element_type(mask) == integer_type(1) ? mask : compare(LLVMIntSLT, mask, zero_like(mask));
}

Value Writer::select(Value mask, Value a, Value b) {
  const bool are_words = element_type(a) == integer_type(32) || element_type(a) == scalar_type(ir::Type::f32);
  if (element_type(mask) == integer_type(32) && are_words && (LLVMIsNull(a) || LLVMIsNull(b))) {
    const Value kept = bit_cast(LLVMIsNull(b) ? a : b, LLVMTypeOf(mask));
    return bit_cast(binary(LLVMAnd, LLVMIsNull(b) ? mask : invert(mask), kept), LLVMTypeOf(a));
  }
  return choose(to_condition(mask), a, b);
}

Value Writer::bits(std::span<const Value> masks) {
  Value all = nullptr;
  for (uint32_t i = 0; i < masks.size(); ++i) {
    const Value own = cast(LLVMZExt, bit_cast(to_condition(masks[i]), integer_type(target_.width)), integer_type(64));
    all = i == 0 ? own : binary(LLVMOr, all, binary(LLVMShl, own, uint64_t{i} * target_.width));
  }
  return all;
}

Value Writer::lowest_bit(Value bits) { return same_type_intrinsic("cttz", {bits, LLVMConstAllOnes(integer_type(1))}); }

Value Writer::any(std::span<const Value> masks) {
  Value merged = masks[0];
  for (const Value mask : masks.subspan(1)) merged = binary(LLVMOr, merged, mask);
  return is_not_zero(bit_cast(to_condition(merged), integer_type(target_.width)));
}

Value Writer::local(Type type) { return LLVMBuildAlloca(locals_builder_, type, ""); }

Value Writer::read_element(Value local, Value index) {
  const Type type = LLVMGetElementType(LLVMGetAllocatedType(local));
  return LLVMBuildLoad2(builder_, type, LLVMBuildGEP2(builder_, type, local, &index, 1, ""), "");
}

// Unless the store is volatile, LLVM may do it in halves, which a load of the whole must wait for.
void Writer::write_element(Value local, Value index, Value value) {
  LLVMSetVolatile(LLVMBuildStore(builder_, value, LLVMBuildGEP2(builder_, LLVMTypeOf(value), local, &index, 1, "")), 1);
}

Value Writer::offset(Value pointer, Value bytes) {
  return LLVMBuildGEP2(builder_, integer_type(8), pointer, &bytes, 1, "");
}

Value Writer::load(Type type, Value pointer, Load kind) {
  const Value loaded = LLVMBuildLoad2(builder_, type, pointer, "");
  LLVMSetAlignment(loaded, 1);
  LLVMSetVolatile(loaded, kind == Load::pinned);
  if (kind == Load::constant) set_metadata(context_, loaded, "invariant.load", {});
  return loaded;
}

void Writer::store(Value pointer, Value value) { LLVMSetAlignment(LLVMBuildStore(builder_, value, pointer), 1); }

void Writer::store_pinned(Value pointer, Value value) {
  const Value stored = LLVMBuildStore(builder_, value, pointer);
  LLVMSetAlignment(stored, 1);
  LLVMSetVolatile(stored, 1);
}

Value Writer::atomic(LLVMAtomicRMWBinOp op, Value pointer, Value operand) {
  return LLVMBuildAtomicRMW(builder_, op, pointer, operand, LLVMAtomicOrderingSequentiallyConsistent, 0);
}

Value Writer::compare_exchange(Value pointer, Value expected, Value desired) {
  constexpr LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
  return LLVMBuildExtractValue(builder_, LLVMBuildAtomicCmpXchg(builder_, pointer, expected, desired, order, order, 0),
                               0, "");
}

// A system call needs no import and, unlike a function call, leaves every vector register alone.
Value Writer::thread_nanoseconds() {
  const std::string_view code = target_.is_x86 ? "syscall" : "svc 0";
  const std::string_view registers =
      target_.is_x86 ? "={rax},{rax},{rdi},{rsi},~{rcx},~{r11},~{memory}" : "={x0},{x8},{x0},{x1},~{memory}";
  const Type word = integer_type(64);
  const Value time = local(LLVMArrayType2(word, 2));
  Type parameters[] = {word, word, LLVMTypeOf(time)};
  Value operands[] = {i64(SYS_clock_gettime), i64(CLOCK_THREAD_CPUTIME_ID), time};
  const Type signature = LLVMFunctionType(word, parameters, 3, 0);
  const Value call = LLVMGetInlineAsm(signature, code.data(), code.size(), registers.data(), registers.size(), 1, 0,
                                      LLVMInlineAsmDialectATT, 0);
  LLVMBuildCall2(builder_, signature, call, operands, 3, "");
  const Value seconds = load(word, time);
  return binary(LLVMAdd, binary(LLVMMul, seconds, 1'000'000'000),
                load(word, offset(time, offsetof(timespec, tv_nsec))));
}

void Writer::move_to(Block block) {
  const Block current = LLVMGetInsertBlock(builder_);
  if (current) {
    if (!LLVMGetBasicBlockTerminator(current)) LLVMBuildUnreachable(builder_);
    LLVMMoveBasicBlockAfter(block, current);
  }
  LLVMPositionBuilderAtEnd(builder_, block);
}

void Writer::jump(Block block) {
  LLVMBuildBr(builder_, block);
  move_to(new_block());
}

void Writer::fall_into(Block block) {
  LLVMBuildBr(builder_, block);
  move_to(block);
}

void Writer::branch(Value condition, Block if_true, Block if_false, Odds odds) {
  const Value instruction = LLVMBuildCondBr(builder_, condition, if_true, if_false);
  if (odds == Odds::unknown) return;
  constexpr std::string_view tag = "branch_weights";
  LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context_, tag.data(), tag.size()), LLVMValueAsMetadata(i32(30)),
                               LLVMValueAsMetadata(i32(1))};
  set_metadata(context_, instruction, "prof", weights);
}

void Writer::leave_unless(Value condition, Block destination) {
  const Block next = new_block();
  branch(condition, next, destination, Odds::likely);
  move_to(next);
}

void Writer::if_else(Value condition, Odds odds, FunctionRef<void()> then_arm, FunctionRef<void()> else_arm) {
  const Block then_block = new_block();
  const Block else_block = new_block();
  const Block after = new_block();
  branch(condition, then_block, else_block, odds);
  move_to(then_block);
  then_arm();
  LLVMBuildBr(builder_, after);
  move_to(else_block);
  else_arm();
  fall_into(after);
}

void Writer::repeat(uint64_t times, FunctionRef<void(Value index)> body) {
  const Value counter = local(integer_type(64));
  const Block top = new_block();
  const Block after = new_block();
  write(counter, i64(0));
  fall_into(top);
  const Value index = read(counter);
  body(index);
  const Value next = binary(LLVMAdd, index, 1);
  write(counter, next);
  branch(compare(LLVMIntULT, next, i64(times)), top, after);
  move_to(after);
}

void Writer::for_each_bit(Value bits, FunctionRef<void(Value index)> body) {
  const Value remaining = local(LLVMTypeOf(bits));
  const Block top = new_block();
  const Block after = new_block();
  write(remaining, bits);
  branch(is_not_zero(bits), top, after);
  move_to(top);
  const Value current = read(remaining);
  body(lowest_bit(current));
  const Value next = binary(LLVMAnd, current, binary(LLVMSub, current, 1));
  write(remaining, next);
  branch(is_not_zero(next), top, after);
  move_to(after);
}

void Writer::stage(Value batch_count, FunctionRef<void(Value batch)> body) {
  const Block top = new_block();
  const Block after = new_block();
  Block sources[] = {LLVMGetInsertBlock(builder_), nullptr};
  fall_into(top);
  const Value batch = LLVMBuildPhi(builder_, integer_type(64), "");
  set_metadata(context_, batch, stage_counter_tag, {});
  body(batch);
  Value values[] = {i64(0), binary(LLVMAdd, batch, 1)};
  sources[1] = LLVMGetInsertBlock(builder_);
  LLVMAddIncoming(batch, values, sources, 2);
  branch(compare(LLVMIntULT, values[1], batch_count), top, after);
  move_to(after);
}

void Writer::finish() {
  LLVMBuildRetVoid(builder_);
  LLVMBuildBr(locals_builder_, first_block_);
}

}  // namespace tessera::jit
