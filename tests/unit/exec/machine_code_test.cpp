// Machine code against the interpreter, bit for bit, on every instruction set that this machine has. For the others,
// these tests show only that kernels compile.

#include "exec/machine_code.h"

#include <gtest/gtest.h>

#include "base/memory_block.h"
#include "exec/compiler_process.h"
#include "ir/maths.h"
#include "ir/time_limit.h"
#include "unit/ir/random_program.h"
#include "unit/ir/run_kernel.h"

namespace tessera::exec {
namespace {

using namespace ir;

class MachineCodeTest : public testing::TestWithParam<Isa> {
 protected:
  // Runs both executors on copies of `memory`.
  testing::AssertionResult executors_agree(const Function& kernel, std::vector<uint32_t> memory, uint32_t count,
                                           uint8_t vectors_per_batch) {
    compiled_ = process_.compile({.header = {GetParam(), vectors_per_batch}, .bytes = serialise(kernel)});
    if (compiled_.header.status == CompileStatus::declined && GetParam() == Isa::baseline) {
      return testing::AssertionResult(std::ranges::any_of(kernel.instructions, [](const Instruction& instruction) {
        return instruction.op == Op::fma && instruction.type == Type::f64;
      }));
    }
    if (compiled_.header.status != CompileStatus::compiled) {
      return testing::AssertionFailure() << std::string(compiled_.bytes.begin(), compiled_.bytes.end());
    }
    if (GetParam() > settings().isa) return testing::AssertionSuccess();
    std::vector<uint32_t> expected = memory;
    interpret(kernel, expected.data(), count);
    const MachineCode code(compiled_, "test");
    const MemoryBlock scratch(code.scratch_size() + 1);
    std::memset(scratch.data(), 0xa5, scratch.size());
    {
      const FloatEnvironment environment;
      code.run(memory.data(), count, scratch.data());
    }
    if (memory == expected) return testing::AssertionSuccess();
    const auto [got, wanted] = std::ranges::mismatch(memory, expected);
    return testing::AssertionFailure() << (testing::Message() << "byte " << 4 * (got - memory.begin()) << " has "
                                                              << std::hex << *got << " instead of " << *wanted);
  }

  CompileResult compiled_;

 private:
  CompilerProcess process_{installed_compiler_path()};
};

INSTANTIATE_TEST_SUITE_P(, MachineCodeTest, testing::Values(Isa::baseline, Isa::avx2, Isa::avx512),
                         [](const auto& test) { return std::string(isa_name(test.param)); });

// One operation, applied to arrays of awkward operands, to quad-uniform and uniform ones, and to constants.
class OperationKernel {
 public:
  static constexpr uint32_t item_count = 2048;
  static constexpr uint32_t array_bytes = 8 * item_count;
  static constexpr uint32_t constant_count = 24;

  OperationKernel(Op op, Type source, Type result) : op_(op), source_(source), result_(result) {}

  bool is_well_typed() const {
    Function trial;
    std::vector<ValueId> operands;
    for (uint32_t i = 0; i < info(op_).operand_count; ++i) {
      operands.push_back(trial.append({.op = Op::constant, .type = operand_type(i)}, {}));
    }
    return !find_type_fault(trial, {.op = op_, .type = result_}, operands);
  }

  Function build() {
    Builder builder;
    store_result([&](uint32_t i) { return load_item(stored_type(i), array(i), Extent::padded); });
    store_result([&](uint32_t i) { return load_quad_item(stored_type(i), array(i)); });
    if_then(item_index() == 0, [&] {
      for_range(0, item_count, [&](Int item) {
        const Int offset = item * 8;
        store(array(3), offset,
              apply([&](uint32_t i) { return load(stored_type(i), array(i), offset, Access::plain); }));
      });
    });
    for (uint32_t turn = 0; turn < constant_count && info(op_).operand_count > 1; ++turn) {
      store_result([&](uint32_t i) {
        return i == turn % info(op_).operand_count ? constant(stored_type(i), awkward_bits(stored_type(i), random_))
                                                   : load_item(stored_type(i), array(i), Extent::padded);
      });
    }
    Function kernel = builder.finish();
    optimise(kernel);
    return kernel;
  }

  std::vector<uint32_t> memory() {
    std::vector<uint32_t> words(next_array_ * array_bytes / 4);
    for (uint32_t i = 0; i < 3; ++i) {
      const uint32_t size = byte_size(stored_type(i));
      for (uint32_t offset = i * array_bytes; offset < (i + 1) * array_bytes; offset += size) {
        const uint64_t bits = awkward_bits(stored_type(i), random_);
        std::memcpy(reinterpret_cast<char*>(words.data()) + offset, &bits, size);
      }
    }
    return words;
  }

 private:
  Type operand_type(uint32_t i) const { return op_ == Op::select && i == 0 ? Type::mask : source_; }
  Type stored_type(uint32_t i) const { return operand_type(i) == Type::mask ? Type::i32 : source_; }
  static Pointer array(uint32_t index) { return arguments() + Int(index * array_bytes); }

  Value apply(FunctionRef<Value(uint32_t)> load_operand) const {
    const auto operand = [&](uint32_t i) {
      return operand_type(i) == Type::mask ? (Int(load_operand(i)) & 1) == 0 : load_operand(i);
    };
    const uint64_t immediate = op_ == Op::ushr_16x2 ? 5 : op_ == Op::shuffle_bytes ? 0x4187 : 0;
    const uint32_t count = info(op_).operand_count;
    const Value result = count == 1   ? emit(op_, result_, {operand(0)}, immediate)
                         : count == 2 ? emit(op_, result_, {operand(0), operand(1)}, immediate)
                                      : emit(op_, result_, {operand(0), operand(1), operand(2)});
    return result_ == Type::mask ? convert<Int>(Mask(result)) : result;
  }

  void store_result(FunctionRef<Value(uint32_t)> load_operand) {
    store_item(array(next_array_++), apply(load_operand));
  }

  Op op_;
  Type source_;
  Type result_;
  uint32_t next_array_ = 4;  // After three of operands and one of uniform results.
  std::mt19937_64 random_;
};

TEST_P(MachineCodeTest, EveryOperationOnAwkwardValues) {
  constexpr Type types[] = {Type::mask, Type::i8, Type::i16, Type::i32, Type::i64, Type::f32, Type::f64};
  for (Op op{}; op != Op::count; op = static_cast<Op>(static_cast<int>(op) + 1)) {
    if (info(op).op_class != OpClass::arithmetic) continue;
    for (const Type source : types) {
      for (const Type result : types) {
        OperationKernel operation(op, source, result);
        if (!operation.is_well_typed()) continue;
        const Function kernel = operation.build();
        EXPECT_TRUE(executors_agree(kernel, operation.memory(), OperationKernel::item_count, 1))
            << info(op).name << " from " << type_name(source) << " to " << type_name(result);
      }
    }
  }
}

TEST_P(MachineCodeTest, RandomProgramsAtEveryWidth) {
  const uint64_t first_seed = 1000 * static_cast<uint64_t>(GTEST_FLAG_GET(random_seed));
  for (uint64_t seed = first_seed; seed < first_seed + 240; ++seed) {
    const bool sees_inactive_lanes = seed % 2 == 1;
    Function kernel = RandomProgram::generate(seed, sees_inactive_lanes);
    optimise(kernel);
    const uint32_t count = sees_inactive_lanes ? 4 + 4 * (seed * 37 % 48) : 1 + seed * 37 % RandomMemory::max_items;
    EXPECT_TRUE(executors_agree(kernel, RandomMemory(seed).words, count, 1 << seed % 3)) << "seed " << seed;
  }
}

// Long chains like these are cut into stages, between which values of every shape must be kept for each batch.
TEST_P(MachineCodeTest, ALongShaderAtEveryWidthAndCount) {
  constexpr int32_t array_bytes = 1024;
  Builder builder;
  const Float input = to_float(load_item<Int>(arguments()));
  const Int of_quad = load_quad_item<Int>(arguments()) & 7;
  const Mask is_odd = (item_index() & 1) != 0;
  Float x = input;
  for (int round = 1; round <= 4; ++round) {
    const Variable<Float> result(pow(sin(x) + 2.0f, 1.7f));
    const Float step = exp(cos(result.get()));
    if_then(is_odd, [&] { for_range(0, of_quad, [&](Int) { result.set(result.get() + step); }); });
    const Float gathered = to_float(load<Int>(arguments(), (to_int(result.get()) & 63) * 4, Access::constant));
    x = log(result.get() + quad_swizzle(gathered, 1, 0, 3, 2)) + to_float(of_quad) + input;
    store_item(arguments() + round * array_bytes, x, Extent::exact);
  }
  Function kernel = builder.finish();
  optimise(kernel);
  std::vector<uint32_t> memory(5 * array_bytes / 4);
  for (uint32_t index = 0; index < memory.size(); ++index) memory[index] = index * 7 % 61;
  for (const auto& [count, width] : {std::pair{4, 1}, {172, 1}, {256, 2}, {148, 2}, {180, 4}}) {
    EXPECT_TRUE(executors_agree(kernel, memory, count, width)) << count << " items at width " << width;
  }
}

TEST_P(MachineCodeTest, BatchesThatStopInOneStageLeaveTheOthersWhole) {
  constexpr int32_t array_bytes = 1024;
  Builder builder;
  const Int input = load_item<Int>(arguments());
  Float x = to_float(input);
  for (int round = 1; round <= 3; ++round) {
    may_stop(!any(input >= round));
    x = exp(cos(pow(sin(x) + 2.0f, 1.7f))) + to_float(input);
    store_item(arguments() + round * array_bytes, select(input >= round, x, 0.0f), Extent::exact);
  }
  Function kernel = builder.finish();
  optimise(kernel);
  std::vector<uint32_t> memory(4 * array_bytes / 4);
  for (uint32_t index = 0; index < 256; index += 3) memory[index] = index / 20 * 7 % 4;
  for (const auto& [count, width] : {std::pair{172, 1}, {256, 2}, {180, 4}}) {
    EXPECT_TRUE(executors_agree(kernel, memory, count, width)) << count << " items at width " << width;
  }
}

// A group of batches runs these loops together, so each batch's variables must last from stage to stage.
TEST_P(MachineCodeTest, LongUniformLoopsWithEveryKindOfBranchInside) {
  constexpr int32_t array_bytes = 1024;
  Builder builder;
  const Int turns = load<Int>(arguments(), array_bytes, Access::invariant);
  const Int input = load_item<Int>(arguments());
  may_stop(!any(input != 0));
  const Float from_before = exp(to_float(input) * 0.1f);
  const Variable<Float> sum(from_before);
  const Variable<Float> previous(0);
  for_range(0, turns, [&](Int turn) {
    const Float term = pow(sin(sum.get() + to_float(turn)) + 2.0f, 1.7f);
    if_else((turn & 1) == 0,
            [&] { for_range(0, turn, [&](Int inner) { sum.set(sum.get() + cos(term * to_float(inner))); }); },
            [&] { if_then(input > turn, [&] { sum.set(log(term) - previous.get()); }); });
    if_then(any(term > 5.0f), [&] { sum.set(select(term > 5.0f, from_before, sum.get())); });
    for_range(0, input, [&](Int inner) { sum.set(sum.get() + to_float(inner)); });
    previous.set(exp(cos(term)) * from_before);
  });
  store_item(arguments() + 2 * array_bytes, select(input != 0, sum.get() + previous.get(), 0.0f), Extent::exact);
  Function kernel = builder.finish();
  optimise(kernel);
  std::vector<uint32_t> memory(3 * array_bytes / 4);
  for (uint32_t index = 0; index < 256; ++index) memory[index] = index / 40 % 2 * (index % 7);
  for (const auto& [count, width] : {std::pair{4, 1}, {172, 1}, {256, 2}, {148, 2}}) {
    for (const uint32_t turn_count : {0, 1, 6}) {
      memory[array_bytes / 4] = turn_count;
      EXPECT_TRUE(executors_agree(kernel, memory, count, width)) << count << " items, " << turn_count << " turns";
    }
  }
}

TEST_P(MachineCodeTest, EveryAtomicOnSharedAndSeparateWords) {
  constexpr int32_t array_bytes = 512;
  std::mt19937_64 random;
  for (uint32_t variant = 0; variant < 2 * static_cast<uint32_t>(AtomicOp::count); ++variant) {
    const auto op = static_cast<AtomicOp>(variant / 2);
    const Sharing sharing = variant % 2 == 0 ? Sharing::all_threads : Sharing::this_thread;
    Builder builder;
    const auto array = [](int32_t index) { return arguments() + index * array_bytes; };
    const Atomic operation{op, load_item<UInt>(array(1)), load_item<UInt>(array(2))};
    const Mask takes_part = item_index() % 7 != 3;
    store_item(array(3), atomic(array(0), 256, operation, takes_part, sharing), Extent::exact);
    store_item(array(4), atomic(array(0), item_index() % 24 * 4, operation, takes_part, sharing), Extent::exact);
    atomic(array(0), 260, {op, 3, 0}, true, sharing);
    memory_barrier();
    Function kernel = builder.finish();
    optimise(kernel);
    std::vector<uint32_t> memory(5 * array_bytes / 4);
    for (uint32_t& word : memory)
      word = awkward_bits(op >= AtomicOp::float_compare_exchange ? Type::f32 : Type::i32, random);
    EXPECT_TRUE(executors_agree(kernel, memory, 101, 1 << variant % 3)) << "variant " << variant;
  }
}

// Rows, repeated words, reversed rows, strides, odd addresses: the first kinds take paths of their own.
TEST_P(MachineCodeTest, ClusteredLoadsAndDenseStoresMatchGathers) {
  constexpr uint32_t count = 120;
  Builder builder;
  const Int offset = load_item<Int>(arguments());
  const UInt word = load<UInt>(arguments() + 1024, offset, Access::clustered);
  store(arguments() + 4096, offset, word + UInt(item_index()));
  store(arguments() + 8192, offset, word, item_index() % 5 != 0);
  Function kernel = builder.finish();
  optimise(kernel);
  using Pattern = uint32_t (*)(uint32_t);
  const Pattern patterns[] = {[](uint32_t i) { return 4 * i; },
                              [](uint32_t i) { return i / 8 * 100 + i % 8 * 4; },
                              [](uint32_t i) { return i / 16 * 4; },
                              [](uint32_t i) { return i / 8 * 64 + i * 3 % 8 * 4; },
                              [](uint32_t i) { return 4 * (count - i); },
                              [](uint32_t i) { return 8 * i; },
                              [](uint32_t i) { return i; }};
  for (uint32_t index = 0; index < std::size(patterns); ++index) {
    std::vector<uint32_t> memory(3072);
    for (uint32_t i = 0; i < memory.size(); ++i)
      memory[i] = i < 128 ? patterns[index](std::min(i, count)) : i * 2654435761U;
    EXPECT_TRUE(executors_agree(kernel, memory, count, 1 << index % 3)) << "pattern " << index;
  }
}

TEST_P(MachineCodeTest, LoadsAtStridesThatAreKnownMatchGathers) {
  Builder builder;
  const UInt item(item_index());
  const UInt offsets[] = {
      item % 16 * 4, item / 16 * 12,    item % 24 * 4 + item / 24 * 100, item % 12 * 4, item / 12 * 4, item / 4 * 4,
      item % 32 * 8, (item & 0x13) * 4, item * 8 - item % 8 * 4,         item % 8 * 2};
  int32_t output = 2048;
  for (const UInt offset : offsets) {
    const Words record = load_record(arguments(), Int(offset), 3, Access::clustered);
    const UInt64 wide = load<UInt64>(arguments(), Int(offset), Access::all_lanes);
    const UInt word = load<UInt>(arguments() + 4, Int(offset), Access::clustered);
    store_item(arguments() + (output += 512), record[0] - record[2] + high_word(wide) + word * 3, Extent::exact);
  }
  Function kernel = builder.finish();
  optimise(kernel);
  std::vector<uint32_t> memory(2048);
  for (uint32_t i = 0; i < memory.size(); ++i) memory[i] = i * i * 2654435761U;
  EXPECT_TRUE(executors_agree(kernel, memory, 110, 2));
}

TEST_P(MachineCodeTest, AnEndlessLoopEndsWhenItsTimeHasPassed) {
  Builder builder;
  loop([](Label done) { leave(done, is_overdue(arguments())); });
  Function kernel = builder.finish();
  optimise(kernel);
  static_assert(offsetof(TimeLimit, has_passed) == 0);
  EXPECT_TRUE(executors_agree(kernel, {0, 0}, 1, 0));
}

// Rounding the sum to a double first would land halfway between two floats, and then round the wrong way.
TEST_P(MachineCodeTest, FusedMultiplyAddRoundsOnce) {
  Builder builder;
  const auto operand = [](int index) { return load_item<Float>(arguments() + 256 * index); };
  store_item(arguments(), fma(operand(0), operand(1), operand(2)));
  Function kernel = builder.finish();
  optimise(kernel);
  std::vector<uint32_t> memory(3 * 64);
  for (uint32_t item = 0; item < 64; ++item) {
    memory[item] = std::bit_cast<uint32_t>(1 + 0x1p-12f);
    memory[64 + item] = std::bit_cast<uint32_t>(1 + static_cast<float>(item >> 1) * 0x1p-12f);
    memory[128 + item] = std::bit_cast<uint32_t>(item % 2 == 0 ? 0x1p-80f : -0x1p-80f);
  }
  EXPECT_TRUE(executors_agree(kernel, memory, 64, 0));
}

TEST_P(MachineCodeTest, AKernelThatSpillsMuchRunsOnItsOwnStack) {
  constexpr int value_count = 600;
  Builder builder;
  std::vector<Int> values{load_item<Int>(arguments())};
  while (values.size() < value_count) values.push_back((values.back() ^ 0x1234) + item_index());
  Int sum = 0;
  for (auto value = values.rbegin(); value != values.rend(); ++value) sum = (sum + *value) ^ 77;
  store_item(arguments(), sum);
  Function kernel = builder.finish();
  optimise(kernel);
  EXPECT_TRUE(executors_agree(kernel, std::vector<uint32_t>(64, 5), 64, 2));
  EXPECT_GT(MachineCode(compiled_, "test").scratch_size(), compiled_.header.stack_size);
}

}  // namespace
}  // namespace tessera::exec
