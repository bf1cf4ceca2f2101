// Statements and operands (ARB_vertex_program, 2.14.2, and ARB_fragment_program, 3.11.2).

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <unordered_map>

#include "base/enum_array.h"
#include "base/function_ref.h"
#include "shader/arb/bindings.h"
#include "shader/arb/program.h"
#include "shader/arb/scanner.h"
#include "shader/limits.h"
#include "shader/source_text.h"

namespace tessera::shader::arb {
namespace {

// Bounds the memory that unused declarations take.
constexpr uint32_t max_declared_parameters = 64 * limits::max_parameters;

struct TargetName {
  std::string_view name;
  Dimension dimension;
  bool shadow = false;
};
constexpr TargetName target_names[] = {
    {"1D", Dimension::d1},
    {"2D", Dimension::d2},
    {"3D", Dimension::d3},
    {"CUBE", Dimension::cube},
    {"RECT", Dimension::rectangle},
    {"SHADOW1D", Dimension::d1, true},
    {"SHADOW2D", Dimension::d2, true},
    {"SHADOWRECT", Dimension::rectangle, true},
};

// A program may name only one option of each family.
enum class OptionFamily : uint8_t { none, precision, fog, shadow, count };

struct OptionInfo {
  std::string_view name;
  ir::Stage stage;
  bool Program::* flag = nullptr;
  OptionFamily family = OptionFamily::none;
  FogMode fog = FogMode::none;
};

constexpr OptionInfo options[] = {
    {"ARB_position_invariant", Stage::vertex, &Program::is_position_invariant},
    {"ARB_draw_buffers", Stage::fragment, &Program::has_draw_buffers},
    {"ATI_draw_buffers", Stage::fragment, &Program::has_draw_buffers},
    {"ARB_fragment_coord_origin_upper_left", Stage::fragment, &Program::origin_upper_left},
    {"ARB_fragment_coord_pixel_center_integer", Stage::fragment, &Program::pixel_center_integer},
    {"ARB_fragment_program_shadow", Stage::fragment, nullptr, OptionFamily::shadow},
    {"ARB_precision_hint_fastest", Stage::fragment, nullptr, OptionFamily::precision},
    {"ARB_precision_hint_nicest", Stage::fragment, nullptr, OptionFamily::precision},
    {"ARB_fog_linear", Stage::fragment, nullptr, OptionFamily::fog, FogMode::linear},
    {"ARB_fog_exp", Stage::fragment, nullptr, OptionFamily::fog, FogMode::exp},
    {"ARB_fog_exp2", Stage::fragment, nullptr, OptionFamily::fog, FogMode::exp2},
};

template <class T>
uint16_t find_or_add(std::vector<T>& list, const T& item) {
  const size_t index = std::ranges::find(list, item) - list.begin();
  if (index == list.size()) list.push_back(item);
  return index;
}

// The generic attribute that a vertex attribute may share its storage with (table X.2.1).
uint32_t aliased_location(Port attribute) {
  switch (attribute.kind) {
    case Port::Kind::normal: return 2;
    case Port::Kind::color: return 3;
    case Port::Kind::secondary_color: return 4;
    case Port::Kind::fog_coordinate: return 5;
    case Port::Kind::texture_coordinate: return 8 + attribute.index;
    default: return attribute.index;
  }
}

using ParameterKey = std::array<uint32_t, 5>;

ParameterKey key_of(const Parameter& parameter) {
  if (const auto* state = std::get_if<StateValue>(&parameter)) {
    return {1, static_cast<uint32_t>(state->kind), state->index, state->variant};
  }
  const auto bits = std::bit_cast<std::array<uint32_t, 4>>(std::get<Constant>(parameter));
  return {0, bits[0], bits[1], bits[2], bits[3]};
}

// What a declared name stands for. Parameters are numbered among the declarations, since few of them may be used.
struct Symbol {
  RegisterFile file;
  uint32_t index;
  uint32_t array_length = 0;
};

class Parser {
 public:
  Parser(std::string_view source, size_t start, Program& program)
      : scanner_(source, start), program_(program), is_vertex_(program.stage == ir::Stage::vertex) {}

  void parse() {
    for (; scanner_.accept("OPTION"); scanner_.expect(";")) parse_option();
    for (; scanner_.peek().text != "END"; scanner_.expect(";")) parse_statement();
  }

 private:
  std::string_view attribute_keyword() const { return is_vertex_ ? "vertex" : "fragment"; }

  // ---- Options ----

  void parse_option() {
    const Token option = scanner_.expect_word();
    const OptionInfo* const found = std::ranges::find(options, option.text, &OptionInfo::name);
    if (found == std::end(options) || found->stage != program_.stage) {
      Scanner::fail(option, "the option {:.40} is not supported", option.text);
    }
    if (found->family != OptionFamily::none) {
      std::string_view& chosen = chosen_options_[found->family];
      if (!chosen.empty() && chosen != option.text) Scanner::fail(option, "{} conflicts with {}", option.text, chosen);
      chosen = option.text;
    }
    if (found->flag) program_.*found->flag = true;
    if (found->family == OptionFamily::fog) program_.fog = found->fog;
  }

  // ---- Declarations ----

  void parse_statement() {
    if (scanner_.accept("TEMP"))
      return declare_registers(RegisterFile::temporary, program_.temporary_count, limits::max_temporaries);
    if (is_vertex_ && scanner_.accept("ADDRESS")) {
      return declare_registers(RegisterFile::address, program_.address_register_count, limits::max_address_registers);
    }
    if (scanner_.accept("PARAM")) return declare_parameters();
    if (scanner_.accept("ALIAS")) return declare_name([&] { return parse_name(); });
    if (scanner_.accept("ATTRIB")) {
      return declare_name([&] {
        scanner_.expect(attribute_keyword());
        return bind_attribute();
      });
    }
    if (!scanner_.accept("OUTPUT")) return parse_instruction();
    declare_name([&] {
      scanner_.expect("result");
      return bind_result();
    });
  }

  // "name = value"
  void declare_name(FunctionRef<Symbol()> parse_value) {
    const std::string_view name = parse_new_name();
    scanner_.expect("=");
    symbols_.emplace(name, parse_value());
  }

  bool is_reserved(std::string_view name) const {
    static constexpr std::string_view keywords[] = {"ALIAS", "ATTRIB", "END",     "OPTION", "OUTPUT",
                                                    "PARAM", "TEMP",   "program", "result", "state"};
    return std::ranges::count(keywords, name) != 0 || name == attribute_keyword() ||
           name == (is_vertex_ ? "ADDRESS" : "texture") || find_opcode(name) != nullptr;
  }

  std::string_view parse_new_name() {
    const Token name = scanner_.expect_word();
    if (is_reserved(name.text)) Scanner::fail(name, "'{}' is a reserved word", name.text);
    if (symbols_.contains(name.text)) Scanner::fail(name, "'{:.40}' is already declared", name.text);
    return name.text;
  }

  Symbol parse_name() {
    const Token name = scanner_.expect_word();
    const auto found = symbols_.find(name.text);
    if (found == symbols_.end()) Scanner::fail(name, "'{:.40}' is not declared", name.text);
    return found->second;
  }

  void declare_registers(RegisterFile file, uint32_t& count, uint32_t limit) {
    do {
      if (count == limit) Scanner::fail(scanner_.peek(), "a program may declare only {} such registers", limit);
      symbols_.emplace(parse_new_name(), Symbol{file, count++});
    } while (scanner_.accept(","));
  }

  Symbol bind_attribute() {
    const Token start = scanner_.peek();
    const Port attribute = parse_attribute(scanner_, program_.stage);
    const auto collides = [&](Port other) {
      return other != attribute && aliased_location(other) == aliased_location(attribute);
    };
    if (is_vertex_ && std::ranges::any_of(program_.attributes, collides)) {
      Scanner::fail(start, "generic attribute {} and its conventional alias are both bound",
                    aliased_location(attribute));
    }
    return {RegisterFile::attribute, find_or_add(program_.attributes, attribute)};
  }

  Symbol bind_result() {
    return {RegisterFile::result, find_or_add(program_.results, parse_result(scanner_, program_))};
  }

  Symbol bind_parameters(Extent extent) {
    const uint32_t first = declared_.size();
    if (first > max_declared_parameters) Scanner::fail(scanner_.peek(), "the program binds too many parameters");
    parse_parameters(scanner_, program_.stage, extent, declared_);
    return {RegisterFile::parameter, first};
  }

  void declare_parameters() {
    const std::string_view name = parse_new_name();
    if (!scanner_.accept("[")) {
      scanner_.expect("=");
      symbols_.emplace(name, bind_parameters(Extent::single));
      return;
    }
    const Token size = scanner_.peek();
    const bool is_sized = size.text != "]";
    const uint32_t stated = is_sized ? scanner_.expect_integer(limits::max_parameters + 1, "the array's size") : 0;
    for (const std::string_view text : {"]", "=", "{"}) scanner_.expect(text);
    Symbol array = bind_parameters(Extent::multiple);
    while (scanner_.accept(",")) bind_parameters(Extent::multiple);
    scanner_.expect("}");
    array.array_length = declared_.size() - array.index;
    if (is_sized && stated != array.array_length) {
      Scanner::fail(size, "the array's size is {}, but it binds {} parameters", stated, array.array_length);
    }
    symbols_.emplace(name, array);
  }

  // ---- Parameters that instructions use ----

  uint16_t add_parameter(const Parameter& parameter) {
    if (program_.parameters.size() == limits::max_parameters) {
      Scanner::fail(scanner_.peek(), "the program uses more than {} parameters", limits::max_parameters);
    }
    program_.parameters.push_back(parameter);
    return program_.parameters.size() - 1;
  }

  uint16_t use_parameter(const Parameter& parameter) {
    const auto [entry, is_new] = used_.try_emplace(key_of(parameter));
    if (is_new) entry->second = add_parameter(parameter);
    return entry->second;
  }

  uint16_t use_whole_array(const Symbol& array, const Token& name) {
    const auto [entry, is_new] = used_arrays_.try_emplace(array.index, program_.parameters.size());
    for (uint32_t element = 0; is_new && element < array.array_length; ++element) {
      const Parameter& parameter = declared_[array.index + element];
      used_.try_emplace(key_of(parameter), add_parameter(parameter));
      if (std::holds_alternative<StateValue>(parameter) && !in_used_arrays_.insert(key_of(parameter)).second) {
        Scanner::fail(name, "arrays with relative addressing bind one parameter twice");
      }
    }
    return entry->second;
  }

  // ---- Operands ----

  uint16_t parse_address_register() {
    const Token name = scanner_.peek();
    const Symbol symbol = parse_name();
    if (symbol.file != RegisterFile::address) Scanner::fail(name, "'{:.40}' is not an address register", name.text);
    scanner_.expect_member({"x"});
    return symbol.index;
  }

  Source parse_element(const Symbol& array, const Token& name) {
    Source source{.file = RegisterFile::parameter};
    scanner_.expect("[");
    if (is_vertex_ && scanner_.peek().kind == Token::Kind::word) {
      RelativeAccess access{.address_register = parse_address_register()};
      // The grammar stops at 64, but drivers never did, and programs rely on that.
      const int sign = scanner_.accept("+") ? 1 : scanner_.accept("-") ? -1 : 0;
      if (sign != 0)
        access.offset = sign * static_cast<int>(scanner_.expect_integer(limits::max_parameters, "the offset"));
      access.length = array.array_length;
      source.relative = access;
      source.index = use_whole_array(array, name);
    } else {
      source.index = use_parameter(declared_[array.index + scanner_.expect_integer(array.array_length, "the index")]);
    }
    scanner_.expect("]");
    return source;
  }

  Source parse_register() {
    const Token name = scanner_.peek();
    const Symbol symbol = starts_parameter(scanner_)             ? bind_parameters(Extent::single)
                          : scanner_.accept(attribute_keyword()) ? bind_attribute()
                          : scanner_.accept("result")            ? bind_result()
                                                                 : parse_name();
    if (symbol.file == RegisterFile::result || symbol.file == RegisterFile::address) {
      Scanner::fail(name, "'{:.40}' cannot be read", name.text);
    }
    if (symbol.array_length > 0) return parse_element(symbol, name);
    const bool is_parameter = symbol.file == RegisterFile::parameter;
    return {symbol.file, is_parameter ? use_parameter(declared_[symbol.index]) : static_cast<uint16_t>(symbol.index)};
  }

  // The components that the letters name. They must all be of one set.
  std::vector<uint8_t> components_of(std::string_view letters, const Token& token) const {
    const std::string_view set = !is_vertex_ && letters.find_first_of("rgba") == 0 ? "rgba" : "xyzw";
    if (letters.size() > 4 || letters.find_first_not_of(set) != std::string_view::npos) {
      Scanner::fail(token, "'{:.40}' is not a list of components from '{}'", letters, set);
    }
    std::vector<uint8_t> components;
    for (const char letter : letters) components.push_back(set.find(letter));
    return components;
  }

  bool parse_is_negative() { return !scanner_.accept("+") && scanner_.accept("-"); }

  Source parse_source(bool is_scalar) {
    const bool is_negative = parse_is_negative();
    Source source = parse_register();
    source.negated = is_negative ? 0xf : 0;
    if (!scanner_.accept(".")) {
      if (is_scalar) scanner_.fail_expecting("'.' and the component that a scalar instruction reads");
      return source;
    }
    const Token suffix = scanner_.expect_word();
    const std::vector<uint8_t> components = components_of(suffix.text, suffix);
    if (components.size() != 1 && (is_scalar || components.size() != 4)) {
      Scanner::fail(suffix, "the swizzle must have {}", is_scalar ? "one component" : "one component or four");
    }
    for (size_t index = 0; index < 4; ++index) source.swizzle[index] = components[index % components.size()];
    return source;
  }

  Source parse_extended_swizzle() {
    Source source = parse_register();
    std::string letters;
    for (uint32_t component = 0; component < 4; ++component) {
      scanner_.expect(",");
      source.negated |= parse_is_negative() << component;
      const Token choice = scanner_.peek();
      if (choice.text.size() != 1) scanner_.fail_expecting("0, 1 or a component");
      if (choice.text == "0" || choice.text == "1") {
        source.swizzle[component] = choice.text == "0" ? Source::zero : Source::one;
      } else {
        source.swizzle[component] = components_of(letters += choice.text, choice).back();
      }
      scanner_.take();
    }
    return source;
  }

  Destination parse_destination() {
    const Token name = scanner_.peek();
    const Symbol symbol = scanner_.accept("result") ? bind_result() : parse_name();
    if (symbol.file != RegisterFile::temporary && symbol.file != RegisterFile::result) {
      Scanner::fail(name, "'{:.40}' cannot be written", name.text);
    }
    Destination destination{symbol.file, static_cast<uint16_t>(symbol.index)};
    if (!scanner_.accept(".")) return destination;
    const Token suffix = scanner_.expect_word();
    destination.mask = 0;
    for (const uint8_t component : components_of(suffix.text, suffix)) {
      if (destination.mask >> component != 0) Scanner::fail(suffix, "a write mask names components once and in order");
      destination.mask |= 1 << component;
    }
    return destination;
  }

  uint8_t parse_sampler() {
    scanner_.expect(",");
    scanner_.expect("texture");
    const uint32_t unit = scanner_.optional_index(shader::limits::max_stage_texture_units, "the texture unit");
    scanner_.expect(",");
    const TargetName* const name = std::ranges::find(target_names, scanner_.peek().text, &TargetName::name);
    if (name == std::end(target_names)) scanner_.fail_expecting("a texture target");
    const Token token = scanner_.take();
    if (name->shadow && chosen_options_[OptionFamily::shadow].empty())
      Scanner::fail(token, "{} needs OPTION ARB_fragment_program_shadow", token.text);
    const uint8_t index = find_or_add(program_.samplers, Sampler{unit, name->dimension, name->shadow});
    if (std::ranges::count(program_.samplers, unit, &Sampler::unit) > 1) {
      Scanner::fail(token, "texture unit {} is already sampled with another target", unit);
    }
    return index;
  }

  // ---- Instructions ----

  const OpcodeInfo* find_opcode(std::string_view name) const {
    if (!is_vertex_ && name.ends_with("_SAT") && name != "KIL_SAT") name.remove_suffix(4);
    const OpcodeInfo* const found = std::ranges::find(opcodes, name, &OpcodeInfo::name);
    const auto other_language = is_vertex_ ? OpcodeInfo::fragment : OpcodeInfo::vertex;
    return found == std::end(opcodes) || found->languages == other_language ? nullptr : found;
  }

  void parse_instruction() {
    const OpcodeInfo* const opcode = find_opcode(scanner_.peek().text);
    if (!opcode) scanner_.fail_expecting("an instruction, a declaration or END");
    if (program_.instructions.size() == limits::max_instructions) {
      Scanner::fail(scanner_.peek(), "the program has more than {} instructions", limits::max_instructions);
    }
    Instruction instruction{.opcode = opcode->opcode, .saturates = scanner_.take().text != opcode->name};
    if (opcode->opcode == Opcode::kil) {
      instruction.destination.mask = 0;
    } else {
      instruction.destination = opcode->opcode == Opcode::arl
                                    ? Destination{RegisterFile::address, parse_address_register(), 1}
                                    : parse_destination();
      scanner_.expect(",");
    }
    for (uint32_t index = 0; index < opcode->source_count; ++index) {
      if (index > 0) scanner_.expect(",");
      instruction.sources[index] = opcode->form == OpcodeInfo::extended_swizzle
                                       ? parse_extended_swizzle()
                                       : parse_source(opcode->form == OpcodeInfo::scalars);
    }
    if (opcode->form == OpcodeInfo::lookup) instruction.sampler = parse_sampler();
    program_.instructions.push_back(instruction);
  }

  Scanner scanner_;
  Program& program_;
  const bool is_vertex_;
  EnumArray<OptionFamily, std::string_view> chosen_options_;
  std::unordered_map<std::string_view, Symbol> symbols_;
  std::vector<Parameter> declared_;
  std::map<ParameterKey, uint16_t> used_;     // Their places in the program.
  std::map<uint32_t, uint16_t> used_arrays_;  // Likewise, by Symbol::index, for those with relative addressing.
  std::set<ParameterKey> in_used_arrays_;
};

std::string describe(std::string_view source, const SyntaxError& error) {
  const std::string_view before = source.substr(0, error.position);
  const size_t column = before.size() - (before.rfind('\n') + 1) + 1;
  return fmt::format("line {}, column {}: {}", std::ranges::count(before, '\n') + 1, column, error.message);
}

}  // namespace

ParseResult parse(ir::Stage stage, std::string_view source) {
  const size_t start = source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  const std::string_view header = stage == ir::Stage::vertex ? "!!ARBvp1.0" : "!!ARBfp1.0";
  try {
    if (source.size() > limits::max_source_bytes) {
      Scanner::fail({}, "the program is longer than {} bytes", limits::max_source_bytes);
    }
    if (!source.substr(start).starts_with(header)) Scanner::fail({}, "the program must begin with {}", header);
    Program program{.stage = stage};
    Parser(source, start + header.size(), program).parse();
    return {.program = std::move(program)};
  } catch (const SyntaxError& error) {
    return {.error_position = static_cast<int32_t>(error.position), .error = describe(source, error)};
  }
}

}  // namespace tessera::shader::arb
