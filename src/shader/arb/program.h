#pragma once

// The assembly languages of ARB_vertex_program and ARB_fragment_program, parsed.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/shader.h"
#include "shader/arb/opcode.h"
#include "shader/legacy/legacy_stage.h"

namespace tessera::shader::arb {

namespace limits {
constexpr uint32_t max_source_bytes = 16 << 20;
constexpr uint32_t max_instructions = 16384;
constexpr uint32_t max_temporaries = 1024;
constexpr uint32_t max_address_registers = 4;
constexpr uint32_t max_parameters = 1024;
constexpr uint32_t max_environment_parameters = 256;
constexpr uint32_t max_local_parameters = 1024;
constexpr uint32_t max_attributes = 16;
}  // namespace limits

// An attribute that a program reads, or a result that it writes.
struct Port {
  enum class Kind : uint8_t {
    position,
    normal,
    color,
    secondary_color,
    back_color,
    back_secondary_color,
    fog_coordinate,
    texture_coordinate,
    generic,
    point_size,
    depth,
  };

  Kind kind = Kind::position;
  uint8_t index = 0;  // Of a texture coordinate, a generic attribute or a fragment's colour.

  bool operator==(const Port&) const = default;
};

using Constant = std::array<float, 4>;
using Parameter = std::variant<Constant, StateValue>;

enum class RegisterFile : uint8_t { temporary, attribute, parameter, result, address };

// The parameters that an address register chooses among.
struct RelativeAccess {
  uint16_t address_register = 0;
  int16_t offset = 0;
  uint16_t length = 0;
};

struct Source {
  static constexpr uint8_t zero = 4;
  static constexpr uint8_t one = 5;

  RegisterFile file = RegisterFile::temporary;
  uint16_t index = 0;
  std::optional<RelativeAccess> relative;  // Then `index` is the array's first parameter.
  std::array<uint8_t, 4> swizzle{0, 1, 2, 3};
  uint8_t negated = 0;  // A bit for each component.
};

struct Destination {
  RegisterFile file = RegisterFile::temporary;
  uint16_t index = 0;
  uint8_t mask = 0xf;
};

struct Instruction {
  Opcode opcode = Opcode::mov;
  bool saturates = false;
  uint8_t sampler = 0;
  Destination destination;
  std::array<Source, 3> sources;
};

struct Sampler {
  uint32_t unit = 0;
  Dimension dimension = Dimension::d2;
  bool shadow = false;

  bool operator==(const Sampler&) const = default;
};

struct Program {
  ir::Stage stage = ir::Stage::vertex;
  std::vector<Instruction> instructions;
  // What the instructions' indices refer to.
  std::vector<Port> attributes;
  std::vector<Port> results;
  std::vector<Parameter> parameters;
  std::vector<Sampler> samplers;
  uint32_t temporary_count = 0;
  uint32_t address_register_count = 0;

  // The options.
  bool is_position_invariant = false;
  bool has_draw_buffers = false;  // Otherwise the one colour goes to every draw buffer.
  bool origin_upper_left = false;
  bool pixel_center_integer = false;
  FogMode fog = FogMode::none;

  uint32_t texture_instruction_count() const;
  uint32_t texture_indirection_count() const;
};

struct ParseResult {
  std::optional<Program> program;  // Unless there is an error.
  int32_t error_position = -1;     // In bytes.
  std::string error;
};

ParseResult parse(ir::Stage stage, std::string_view source);

// A stage for the linker.
class ProgramModule final : public LegacyStage {
 public:
  explicit ProgramModule(Program parsed);
  void lower(ir::Builder& builder, StageStorage& storage, LinkLog& log) const override;

  const Program program;
};

}  // namespace tessera::shader::arb
