#include "random/random_shader.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "base/check.h"
#include "ir/builder.h"
#include "ir/passes.h"
#include "shader/glsl/compiler.h"
#include "shader/link_log.h"
#include "unit/ir/run_kernel.h"

namespace tessera::shader {
namespace {

constexpr uint32_t item_count = 128;

struct Memory {
  std::array<int32_t, 4> knobs;
  std::array<std::array<float, item_count>, 4> inputs;
  std::array<std::array<uint32_t, item_count>, 4> outputs;
};

// Makes a whole kernel of a shader with one input, one output and the uniform `knobs`.
class MemoryStorage final : public StageStorage {
 public:
  ir::Value load_input(uint32_t, uint32_t component) override {
    return ir::load_item<ir::Float>(ir::arguments() + (offsetof(Memory, inputs) + component * 4 * item_count));
  }
  void store_output(uint32_t, uint32_t component, ir::Value value) override {
    ir::store_item(ir::arguments() + (offsetof(Memory, outputs) + component * 4 * item_count), value);
  }
  void load(uint32_t, AccessPath path, std::vector<ir::Value>& components) override {
    const auto load_knob = [&](ir::Int index) {
      components.push_back(ir::load<ir::Int>(ir::arguments(), (index & 3) * 4, ir::Access::invariant));
    };
    if (!path.empty())
      return load_knob(path[0].dynamic_index ? ir::Int(*path[0].dynamic_index) : ir::Int(path[0].index));
    for (int i = 0; i < 4; ++i) load_knob(i);
  }
  Stage stage() const override { return Stage::vertex; }

  ir::Value interpolate(uint32_t, uint32_t, const ir::InterpolationPoint&) override { unreachable(); }
  void store(uint32_t, AccessPath, std::span<const ir::Value>) override { unreachable(); }
  ir::Value atomic(uint32_t, AccessPath, const ir::Atomic&) override { unreachable(); }
  ir::Value counter_atomic(ir::Value, const ir::Atomic&) override { unreachable(); }
  ir::Value load_counter(ir::Value) override { unreachable(); }
  ir::Value runtime_length(uint32_t, AccessPath) override { unreachable(); }
  ir::Value load_built_in(BuiltIn, uint32_t) override { unreachable(); }
  void store_built_in(BuiltIn, uint32_t, ir::Value) override { unreachable(); }
  ir::Value load_attribute(uint32_t, uint32_t) override { unreachable(); }
  uint32_t unit_sampler(uint32_t, BasicType) override { unreachable(); }
  ir::Value load_state(const StateValue&, uint32_t) override { unreachable(); }
  ir::Value load_indexed_state(const StateValue&, uint32_t, ir::Value, uint32_t) override { unreachable(); }
  std::vector<uint32_t> sampler_slots(BasicType) const override { unreachable(); }
};

ir::Function lower_unoptimised(const std::string& source) {
  const auto compiled = glsl::compile(Stage::vertex, source, glsl::Profile::core);
  if (!compiled.module) throw std::runtime_error(compiled.log + source);
  const FloatEnvironment environment;
  LinkLog log;
  ir::Builder builder;
  MemoryStorage storage;
  compiled.module->combine(std::span(&compiled.module, 1), log)->lower(builder, storage, log);
  return builder.finish();
}

TEST(RandomShaderTest, OptimisingKeepsEveryBit) {
  for (uint64_t seed = 0; seed < (std::getenv("TESSERA_LONG_TESTS") ? 20000 : 300); ++seed) {
    test::Random random(seed);
    const std::string source = test::random_shader_prelude + random_shader(random, test::ShaderContent::reals) +
                               "in vec4 start; out uvec4 result; void main() { run(start); result = digest(); }";
    Memory expected{};
    for (int32_t& knob : expected.knobs) knob = static_cast<int32_t>(random.below(200)) - 100;
    for (auto& column : expected.inputs) std::ranges::generate(column, [&] { return random.between(-2, 2); });
    Memory actual = expected;

    ir::Function kernel = lower_unoptimised(source);
    ir::Function plain = kernel;
    canonicalise_visible_nans(plain);
    interpret(plain, &expected, item_count);
    optimise(kernel);
    interpret(kernel, &actual, item_count);
    ASSERT_TRUE(actual.outputs == expected.outputs) << "seed " << seed << "\n" << source;
  }
}

}  // namespace
}  // namespace tessera::shader
