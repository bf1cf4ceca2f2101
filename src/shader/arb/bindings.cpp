#include "shader/arb/bindings.h"

#include "shader/limits.h"

namespace tessera::shader::arb {
namespace {

using Kind = Port::Kind;
using enum StateKind;

bool parse_is_back(Scanner& scanner) { return scanner.accept_member({"front", "back"}) == 1; }
bool parse_is_secondary(Scanner& scanner) { return scanner.accept_member({"primary", "secondary"}) == 1; }

uint8_t parse_coordinate_set(Scanner& scanner) {
  return scanner.optional_index(shader::limits::max_texture_coordinates, "the texture coordinate set");
}

uint16_t parse_light(Scanner& scanner) { return scanner.expect_index(shader::limits::max_lights, "the light"); }

class ParameterParser {
 public:
  ParameterParser(Scanner& scanner, ir::Stage stage, Extent extent, std::vector<Parameter>& parameters)
      : scanner_(scanner), stage_(stage), extent_(extent), parameters_(parameters) {}

  void parse() {
    if (scanner_.accept("program")) return parse_program_parameters();
    if (!scanner_.accept("state")) return parameters_.push_back(parse_constant());
    if (scanner_.accept_member({"matrix"})) return parse_matrix_rows();
    parameters_.push_back(parse_state());
  }

 private:
  float parse_signed_number() {
    if (scanner_.accept("-")) return -scanner_.expect_number();
    scanner_.accept("+");
    return scanner_.expect_number();
  }

  Constant parse_constant() {
    if (!scanner_.accept("{")) {
      const float scalar = parse_signed_number();
      return {scalar, scalar, scalar, scalar};
    }
    Constant vector{parse_signed_number(), 0, 0, 1};
    for (size_t component = 1; component < 4 && scanner_.accept(","); ++component) {
      vector[component] = parse_signed_number();
    }
    scanner_.expect("}");
    return vector;
  }

  // [a] or [a..b], as the first index and the last.
  std::pair<uint32_t, uint32_t> parse_range(uint32_t limit, std::string_view what) {
    scanner_.expect("[");
    const Token start = scanner_.peek();
    const uint32_t first = scanner_.expect_integer(limit, what);
    const bool has_end = extent_ == Extent::multiple && scanner_.accept("..");
    const uint32_t last = has_end ? scanner_.expect_integer(limit, what) : first;
    if (last < first) Scanner::fail(start, "the range {}..{} runs backwards", first, last);
    scanner_.expect("]");
    return {first, last};
  }

  void parse_program_parameters() {
    const StateKind kind = choose({"env", "local"}, {program_environment, program_local});
    const auto [first, last] = parse_range(
        kind == program_local ? limits::max_local_parameters : limits::max_environment_parameters, "the parameter");
    for (uint32_t index = first; index <= last; ++index) {
      parameters_.emplace_back(StateValue{kind, static_cast<uint16_t>(index), static_cast<uint8_t>(stage_)});
    }
  }

  void parse_matrix_rows() {
    const StateKind kind =
        choose({"modelview", "projection", "mvp", "texture", "program"},
               {modelview_matrix, projection_matrix, modelview_projection_matrix, texture_matrix, program_matrix});
    const uint32_t matrix = kind == modelview_matrix ? scanner_.optional_index(1, "the modelview matrix")
                            : kind == texture_matrix ? parse_coordinate_set(scanner_)
                            : kind == program_matrix
                                ? scanner_.expect_index(shader::limits::max_program_matrices, "the matrix")
                                : 0;
    // The rows of a matrix are the columns of its transpose.
    constexpr MatrixForm transposes[] = {MatrixForm::inverse_transpose, MatrixForm::plain, MatrixForm::inverse,
                                         MatrixForm::transpose};
    const MatrixForm form = transposes[scanner_.accept_member({"inverse", "transpose", "invtrans"}).value_or(3)];
    if (extent_ == Extent::single) scanner_.expect_member({"row"});
    const bool has_rows = extent_ == Extent::single || scanner_.accept_member({"row"});
    const auto [first, last] = has_rows ? parse_range(4, "the row") : std::pair(0U, 3U);
    for (uint32_t row = first; row <= last; ++row) parameters_.emplace_back(matrix_column(kind, form, matrix, row));
  }

  StateValue parse_state() {
    if (scanner_.accept_member({"material"})) {
      const uint8_t face = parse_is_back(scanner_);
      return {choose({"ambient", "diffuse", "specular", "emission", "shininess"},
                     {material_ambient, material_diffuse, material_specular, material_emission, material_shininess}),
              0, face};
    }
    if (scanner_.accept_member({"light"})) {
      const uint16_t light = parse_light(scanner_);
      const StateKind kind = choose({"ambient", "diffuse", "specular", "position", "attenuation", "half", "spot"},
                                    {light_ambient, light_diffuse, light_specular, light_position, light_attenuation,
                                     light_half_vector, light_spot_direction});
      if (kind == light_spot_direction) scanner_.expect_member({"direction"});
      return {kind, light};
    }
    if (scanner_.accept_member({"lightmodel"})) {
      if (scanner_.accept_member({"ambient"})) return {light_model_ambient};
      const uint8_t face = parse_is_back(scanner_);
      return {choose({"scenecolor"}, {scene_color}), 0, face};
    }
    if (scanner_.accept_member({"lightprod"})) {
      const uint16_t light = parse_light(scanner_);
      const uint8_t face = parse_is_back(scanner_);
      return {choose({"ambient", "diffuse", "specular"}, {ambient_product, diffuse_product, specular_product}), light,
              face};
    }
    if (scanner_.accept_member({"fog"})) return {choose({"color", "params"}, {fog_color, fog_parameters})};
    return stage_ == ir::Stage::vertex ? parse_vertex_state() : parse_fragment_state();
  }

  StateValue parse_vertex_state() {
    if (scanner_.accept_member({"texgen"})) {
      const uint16_t unit = parse_coordinate_set(scanner_);
      const StateKind kind = choose({"eye", "object"}, {eye_plane, object_plane});
      return {kind, unit, static_cast<uint8_t>(scanner_.expect_member({"s", "t", "r", "q"}))};
    }
    if (scanner_.accept_member({"clip"})) {
      const uint16_t plane = scanner_.expect_index(shader::limits::max_clip_distances, "the clip plane");
      return {choose({"plane"}, {clip_plane}), plane};
    }
    if (!scanner_.accept_member({"point"})) fail_on_unknown_state();
    return {choose({"size", "attenuation"}, {point_size, point_attenuation})};
  }

  StateValue parse_fragment_state() {
    if (scanner_.accept_member({"texenv"})) {
      const uint16_t unit = parse_coordinate_set(scanner_);
      return {choose({"color"}, {environment_color}), unit};
    }
    if (!scanner_.accept_member({"depth"})) fail_on_unknown_state();
    return {choose({"range"}, {depth_range})};
  }

  StateKind choose(std::initializer_list<std::string_view> members, std::initializer_list<StateKind> kinds) {
    return kinds.begin()[scanner_.expect_member(members)];
  }

  [[noreturn]] void fail_on_unknown_state() {
    scanner_.expect(".");
    scanner_.fail_expecting("state that this kind of program can read");
  }

  Scanner& scanner_;
  const ir::Stage stage_;
  const Extent extent_;
  std::vector<Parameter>& parameters_;
};

Port parse_fragment_result(Scanner& scanner, const Program& program) {
  if (scanner.expect_member({"color", "depth"}) == 1) return {Kind::depth};
  if (!program.has_draw_buffers) return {Kind::color};
  return {Kind::color, static_cast<uint8_t>(scanner.optional_index(ir::max_color_outputs, "the draw buffer"))};
}

}  // namespace

Port parse_attribute(Scanner& scanner, ir::Stage stage) {
  if (stage == ir::Stage::vertex && scanner.accept_member({"normal"})) return {Kind::normal};
  if (stage == ir::Stage::vertex && scanner.accept_member({"attrib"})) {
    return {Kind::generic, static_cast<uint8_t>(scanner.expect_index(limits::max_attributes, "the attribute"))};
  }
  switch (scanner.expect_member({"position", "color", "fogcoord", "texcoord"})) {
    case 0: return {Kind::position};
    case 1: return {parse_is_secondary(scanner) ? Kind::secondary_color : Kind::color};
    case 2: return {Kind::fog_coordinate};
    default: return {Kind::texture_coordinate, parse_coordinate_set(scanner)};
  }
}

Port parse_result(Scanner& scanner, const Program& program) {
  if (program.stage == ir::Stage::fragment) return parse_fragment_result(scanner, program);
  const Token start = scanner.peek();
  switch (scanner.expect_member({"position", "color", "fogcoord", "pointsize", "texcoord"})) {
    case 0:
      if (program.is_position_invariant) Scanner::fail(start, "ARB_position_invariant forbids result.position");
      return {Kind::position};
    case 1:
      if (parse_is_back(scanner)) return {parse_is_secondary(scanner) ? Kind::back_secondary_color : Kind::back_color};
      return {parse_is_secondary(scanner) ? Kind::secondary_color : Kind::color};
    case 2: return {Kind::fog_coordinate};
    case 3: return {Kind::point_size};
    default: return {Kind::texture_coordinate, parse_coordinate_set(scanner)};
  }
}

bool starts_parameter(const Scanner& scanner) {
  const std::string_view text = scanner.peek().text;
  return scanner.is_number() || text == "{" || text == "state" || text == "program";
}

void parse_parameters(Scanner& scanner, ir::Stage stage, Extent extent, std::vector<Parameter>& parameters) {
  ParameterParser(scanner, stage, extent, parameters).parse();
}

}  // namespace tessera::shader::arb
