#include "shader/glsl/compiler.h"

#include <algorithm>
#include <memory>

#include "base/float_environment.h"
#include "shader/glsl/combine/linkage.h"
#include "shader/glsl/keywords.h"
#include "shader/glsl/lower/lowering.h"
#include "shader/glsl/parse/parser.h"
#include "shader/glsl/preprocess/preprocessor.h"
#include "shader/link_log.h"

namespace tessera::shader::glsl {
namespace {

constexpr Location start_of_shader = {0, 1, 1};

InterfaceVariable to_interface(const Variable& variable) {
  const Storage storage = storage_of(variable.mode);
  return {.name = variable.name,
          .type = variable.type,
          .storage = storage,
          .qualifiers = variable.qualifiers,
          .used = storage == Storage::output ? variable.is_written : variable.is_used,
          .implicitly_sized = variable.is_implicitly_sized,
          .initializer = {variable.value.begin(), variable.value.end()}};
}

// One compiled shader or, with a linkage, all those of a stage.
class GlslModule final : public Module {
 public:
  explicit GlslModule(std::vector<std::shared_ptr<const Unit>> units) : units_(std::move(units)) {
    stage = units_.front()->stage;
    is_es = units_.front()->language.is_es;
    for (const auto& unit : units_) version = std::max(version, unit->language.version);
  }

  Ref<const Module> combine(std::span<const Ref<const Module>> modules, LinkLog& log) const override {
    std::vector<std::shared_ptr<const Unit>> units;
    for (const Ref<const Module>& module : modules)
      units.push_back(static_cast<const GlslModule&>(*module).units_.front());
    const Ref<GlslModule> combined = make_ref<GlslModule>(std::move(units));
    try {
      combined->link();
      return combined;
    } catch (const Error& error) {
      report_link_error(error, log);
      return nullptr;
    }
  }

  void lower(ir::Builder& builder, StageStorage& storage, LinkLog& log) const override {
    try {
      lower_stage(*linkage_, builder, storage);
    } catch (const Error& error) {
      report_link_error(error, log);
    }
  }

 private:
  void link() {
    std::vector<const Unit*> units;
    for (const auto& unit : units_) units.push_back(unit.get());
    linkage_.emplace(units);
    layout = linkage_->layout;
    subroutines = linkage_->subroutines;
    for (const Variable& variable : linkage_->globals) {
      if (variable.mode != Mode::global) variables.push_back(to_interface(variable));
    }
  }

  void report_link_error(const Error& error, LinkLog& log) const {
    const auto& [source, line, column] = error.location;
    const std::string place = column == 0 ? "" : fmt::format(" at {}:{}({})", source, line, column);
    log.error("{} shader{}: {}", stage_name(stage), place, error.cause);
  }

  std::vector<std::shared_ptr<const Unit>> units_;
  std::optional<Linkage> linkage_;
};

void check_stage_is_offered(const Unit& unit) {
  // Desktop geometry shaders often lack a #version.
  if (unit.stage == Stage::geometry && unit.language.is_es)
    unit.require({"a geometry shader", features::geometry}, start_of_shader);
  if (unit.stage == Stage::compute) unit.require({"a compute shader", features::compute}, start_of_shader);
  if (unit.stage == Stage::tess_control || unit.stage == Stage::tess_evaluation) {
    unit.require({"a tessellation shader", features::tessellation}, start_of_shader);
  }
}

// What only the whole of a fragment shader shows.
void check_fragment_outputs(const Unit& unit) {
  check_exclusive_outputs(unit.globals, unit.stage);
  for (const Variable* variable : unit.globals) {
    if (variable->name.starts_with("gl_LastFrag") && variable->name.ends_with("ARM") &&
        unit.layout.early_fragment_tests) {
      fail(start_of_shader, "{} cannot be read after early fragment tests", variable->name);
    }
    if (variable->qualifiers.built_in != BuiltIn::last_frag_data || variable->is_redeclared) continue;
    unit.require({"gl_LastFragData without layout(noncoherent)", {never, Extension::ext_shader_framebuffer_fetch}},
                 start_of_shader);
  }
  if (unit.language.is_es && unit.layout.all_outputs_invariant && unit.language.version > 100) {
    fail(start_of_shader, "a fragment shader cannot say '#pragma STDGL invariant(all)'");
  }
}

void read_unit(Preprocessor& preprocessor, Unit& unit) {
  std::vector<Token> tokens = preprocessor.run();
  unit.language = preprocessor.language();
  check_stage_is_offered(unit);
  unit.layout.all_outputs_invariant = preprocessor.makes_all_invariant();
  mark_keywords(tokens, unit.language);
  Parser(tokens, unit).parse();
  if (unit.stage == Stage::fragment) check_fragment_outputs(unit);
  // GLSL ES has one shader in each stage, so this need not wait for the link.
  if (unit.language.is_es)
    check_for_recursion(std::array<const Unit*, 1>{&unit}, [](const Function& function) { return &function; });
}

}  // namespace

CompileResult compile(Stage stage, std::string_view source, Profile profile, const Includes& includes) {
  const FloatEnvironment environment;
  CompileResult result;
  std::optional<Preprocessor> preprocessor;
  try {
    const auto unit = std::make_shared<Unit>();
    unit->stage = stage;
    read_unit(preprocessor.emplace(source, profile, result.log, includes), *unit);
    result.module = make_ref<GlslModule>(std::vector<std::shared_ptr<const Unit>>{unit});
  } catch (const Error& error) {
    report(result.log, error.location, "error", error.cause);
  }
  if (!preprocessor) return result;
  for (const NamedStrings::value_type* string : preprocessor->included()) {
    result.included.insert(*string);
    if (!result.log.empty())
      result.log += fmt::format("note: source {} is {}\n", result.included.size(), string->first);
  }
  return result;
}

}  // namespace tessera::shader::glsl
