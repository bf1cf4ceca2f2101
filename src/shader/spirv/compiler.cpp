#include "shader/spirv/compiler.h"

#include <algorithm>
#include <set>

#include "base/float_environment.h"
#include "shader/link_log.h"
#include "shader/spirv/lowerer.h"
#include "shader/spirv/validation.h"

namespace tessera::shader::spirv {
namespace {

constexpr uint32_t max_blocks = 32768;    // The time to validate grows with their square.
constexpr uint32_t max_functions = 4096;  // Likewise.

constexpr const char* extensions[] = {
    "SPV_AMD_shader_trinary_minmax",  "SPV_EXT_shader_stencil_export",        "SPV_EXT_shader_viewport_index_layer",
    "SPV_KHR_post_depth_coverage",    "SPV_KHR_shader_atomic_counter_ops",    "SPV_KHR_shader_ballot",
    "SPV_KHR_shader_draw_parameters", "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_subgroup_vote",
};

using enum spv::Capability;
constexpr spv::Capability capabilities[] = {
    Matrix,
    Shader,
    Geometry,
    Tessellation,
    Float64,
    Int64,
    AtomicStorage,
    TessellationPointSize,
    GeometryPointSize,
    ImageGatherExtended,
    StorageImageMultisample,
    UniformBufferArrayDynamicIndexing,
    SampledImageArrayDynamicIndexing,
    StorageBufferArrayDynamicIndexing,
    StorageImageArrayDynamicIndexing,
    ClipDistance,
    CullDistance,
    ImageCubeArray,
    SampleRateShading,
    ImageRect,
    SampledRect,
    Sampled1D,
    Image1D,
    SampledCubeArray,
    SampledBuffer,
    ImageBuffer,
    ImageMSArray,
    StorageImageExtendedFormats,
    ImageQuery,
    DerivativeControl,
    InterpolationFunction,
    TransformFeedback,
    GeometryStreams,
    StorageImageReadWithoutFormat,
    StorageImageWriteWithoutFormat,
    MultiViewport,
    SubgroupBallotKHR,
    DrawParameters,
    SubgroupVoteKHR,
    AtomicStorageOps,
    SampleMaskPostDepthCoverage,
    StencilExportEXT,
    ShaderViewportIndexLayerEXT,
};

// The execution models of SPIR-V are numbered as the stages are.
static_assert(static_cast<int>(spv::ExecutionModel::Vertex) == static_cast<int>(Stage::vertex) &&
              static_cast<int>(spv::ExecutionModel::GLCompute) == static_cast<int>(Stage::compute));

// Turns either kind of failure into its message.
std::optional<std::string> failure_of(FunctionRef<void()> work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error.cause;
  } catch (const ir::Misuse& misuse) {
    return fmt::format("an instruction's operands do not suit it ({})", misuse.cause);
  }
}

class SpirvModule final : public Module {
 public:
  SpirvModule(Ref<const Binary> binary, const Instruction& entry_point, const Specialisation& specialisation)
      : binary_(std::move(binary)),
        declarations_(*binary_, specialisation),
        entry_(declarations_, entry_point, static_cast<Stage>(entry_point[0])) {
    stage = static_cast<Stage>(entry_point[0]);
    version = 460;
    is_spirv = true;
    variables = entry_.variables;
    layout = entry_.layout;
  }

  Ref<const Module> combine(std::span<const Ref<const Module>> modules, LinkLog& log) const override {
    if (modules.size() == 1) return modules.front();
    log.error("a program may have only one SPIR-V {} shader", stage_name(stage));
    return nullptr;
  }

  void lower(ir::Builder& builder, StageStorage& storage, LinkLog& log) const override {
    builder.throw_on_misuse();
    if (const auto failure = failure_of([&] { Lowerer(declarations_, entry_, builder, storage).run(); })) {
      log.error("{} shader: {}", stage_name(stage), *failure);
    }
  }

 private:
  Ref<const Binary> binary_;
  Declarations declarations_;
  EntryPoint entry_;
};

const Instruction& find_entry_point(const Binary& binary, Stage stage, std::string_view name, Misuse& misuse) {
  Misuse found = Misuse::unknown_entry_point;
  for (const Instruction& instruction : binary.instructions()) {
    if (instruction.op != Op::OpEntryPoint || instruction.string_at(2) != name) continue;
    if (instruction[0] == static_cast<uint32_t>(stage)) return instruction;
    found = Misuse::wrong_stage;
  }
  misuse = found;
  fail("the module has no entry point '{}' for a {} shader", name, stage_name(stage));
}

Specialisation check_values(const Binary& binary, std::span<const SpecializationValue> values, Misuse& misuse) {
  std::set<uint32_t> ids;
  for (const Instruction& instruction : binary.instructions()) {
    if (instruction.op == Op::OpDecorate && static_cast<Decoration>(instruction[1]) == Decoration::SpecId) {
      ids.insert(instruction[2]);
    }
  }
  Specialisation specialisation;
  for (const auto& [id, bits] : values) {
    specialisation[id] = bits;
    if (ids.contains(id)) continue;
    misuse = Misuse::unknown_constant;
    fail("the module has no specialization constant {}", id);
  }
  return specialisation;
}

void check_features(const Binary& binary) {
  if (std::ranges::count(binary.instructions(), Op::OpLabel, &Instruction::op) > max_blocks) {
    fail("the module has more than the limit of {} blocks", max_blocks);
  }
  if (std::ranges::count(binary.instructions(), Op::OpFunction, &Instruction::op) > max_functions) {
    fail("the module has more than the limit of {} functions", max_functions);
  }
  for (const Instruction& instruction : binary.instructions()) {
    if (instruction.op == Op::OpCapability && std::ranges::count(capabilities, spv::Capability{instruction[0]}) == 0) {
      fail("capability {} is not supported", instruction[0]);
    }
    if (instruction.op == Op::OpExtension && std::ranges::count(extensions, instruction.string_at(0)) == 0) {
      fail("the extension {} is not supported", instruction.string_at(0));
    }
  }
}

}  // namespace

std::string check_format(std::span<const std::byte> bytes) {
  return failure_of([&] { const Binary binary(bytes); }).value_or("");
}

std::span<const char* const> extension_names() { return extensions; }

CompileResult compile(Stage stage, std::span<const uint32_t> words, std::string_view entry_point,
                      std::span<const SpecializationValue> values) {
  const FloatEnvironment environment;
  CompileResult result;
  const std::optional<std::string> failure = failure_of([&] {
    const Ref<const Binary> binary = make_ref<Binary>(std::as_bytes(words));
    const Instruction& entry = find_entry_point(*binary, stage, entry_point, result.misuse);
    const Specialisation specialisation = check_values(*binary, values, result.misuse);
    check_features(*binary);
    validate(*binary);
    result.module = make_ref<SpirvModule>(binary, entry, specialisation);
  });
  if (failure) result.log = fmt::format("error: {}\n", *failure);
  return result;
}

}  // namespace tessera::shader::spirv
