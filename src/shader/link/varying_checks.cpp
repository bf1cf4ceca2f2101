#include "shader/link/varying_checks.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "shader/link/varyings.h"

namespace tessera::shader {
namespace {

// Locations decide where both sides have them, and names otherwise.
const InterfaceVariable* find_partner(const Module& other, const Module& own, const InterfaceVariable& variable) {
  const Storage storage = variable.storage == Storage::input ? Storage::output : Storage::input;
  const InterfaceVariable* namesake = find_by_name(other, storage, variable);
  const std::optional<uint64_t> word = first_located_word(own, variable);
  if (!word) return namesake;
  for (const InterfaceVariable& candidate : other.variables) {
    if (is_varying(candidate, storage) && candidate.qualifiers.patch == variable.qualifiers.patch &&
        first_located_word(other, candidate) == word) {
      return &candidate;
    }
  }
  return namesake && (variable.is_block() || !first_located_word(other, *namesake)) ? namesake : nullptr;
}

enum class Match : bool { loose, exact };

class PairCheck {
 public:
  PairCheck(const Module& producer, const Module& consumer, Match match, LinkLog& log)
      : producer_(producer),
        consumer_(consumer),
        version_(std::max(producer.version, consumer.version)),
        is_exact_(match == Match::exact),
        log_(log) {}

  void run(const InterfaceVariable& output, const InterfaceVariable& input) {
    const Type& written = per_vertex_type(producer_, output);
    const Type& read = per_vertex_type(consumer_, input);
    const bool is_arrayed = &read != &input.type;
    const bool sizes_may_differ = output.can_grow_to(read) || (!is_arrayed && input.can_grow_to(written));
    if (output.qualifiers.patch != input.qualifiers.patch) return report("patch qualifier", input.interface_name());
    if (!have_same_shape(written, read) && !sizes_may_differ) return report_types(written, read, input);
    if (!input.is_block()) return compare(input.name, output.qualifiers, input.qualifiers, written, read);
    if (output.qualifiers.location && input.qualifiers.location &&
        output.qualifiers.location != input.qualifiers.location) {
      report("location", input.interface_name());
    }
    const std::vector<Member>& members = read.without_arrays().members();
    for (size_t i = 0; i < members.size(); ++i) {
      const Member& source = written.without_arrays().members()[i];
      compare(members[i].name, source.qualifiers, members[i].qualifiers, source.type, members[i].type);
      if (source.qualifiers.component != members[i].qualifiers.component ||
          (source.qualifiers.location != members[i].qualifiers.location && !input.qualifiers.location)) {
        report("location", members[i].name);
      }
    }
  }

 private:
  // Desktop GL does not ask that two structures have the same name (GL 4.6 core, 7.4.1).
  bool have_same_shape(const Type& a, const Type& b) const {
    if (a.basic() != b.basic()) return false;
    if (a.is_array()) return a.length() == b.length() && have_same_shape(a.element(), b.element());
    if (!a.is_record()) return true;
    if (a.is_structure() && consumer_.is_es && a.record_name() != b.record_name()) return false;
    return std::ranges::equal(a.members(), b.members(), [&](const Member& left, const Member& right) {
      return left.name == right.name && have_same_shape(left.type, right.type);
    });
  }

  // `centroid` need not match. GLSL dropped that rule in 4.30, and programs for earlier versions break it.
  void compare(const std::string& name, const Qualifiers& written, const Qualifiers& read, const Type& written_type,
               const Type& read_type) {
    if (version_ < 440 && effective_interpolation(written) != effective_interpolation(read))
      report("interpolation", name);
    if (version_ < (consumer_.is_es ? 300 : 420) && written.invariant != read.invariant &&
        !producer_.layout.all_outputs_invariant) {
      report("invariance", name);
    }
    if (version_ < 430 && !consumer_.is_es && consumer_.stage == Stage::fragment &&
        (written.sampling == Sampling::sample) != (read.sampling == Sampling::sample)) {
      report("sample qualifier", name);
    }
    if (is_exact_ && (written.precision != read.precision || !have_same_member_precisions(written_type, read_type))) {
      report("precision", name);
    }
  }

  void report(std::string_view property, const std::string& name) {
    log_.error("the {} of '{}' differs between the {} and {} shaders", property, name, stage_name(producer_.stage),
               stage_name(consumer_.stage));
  }

  void report_types(const Type& written, const Type& read, const InterfaceVariable& input) {
    if (input.is_block()) {
      return log_.error("block '{}' is declared differently in the {} and {} shaders", input.interface_name(),
                        stage_name(producer_.stage), stage_name(consumer_.stage));
    }
    log_.error("'{}' has type {} in the {} shader, but {} in the {} shader", input.name, type_name(written),
               stage_name(producer_.stage), type_name(read), stage_name(consumer_.stage));
  }

  const Module& producer_;
  const Module& consumer_;
  uint16_t version_;
  bool is_exact_;
  LinkLog& log_;
};

// A stage that reads a redeclared gl_PerVertex must redeclare it alike, and in a separable program both must redeclare
// it (GLSL 4.10, 7.1).
void check_per_vertex_blocks(const Module& producer, const Module& consumer, bool is_separable, LinkLog& log) {
  const std::optional<Type>& written = producer.layout.per_vertex_outputs;
  const std::optional<Type>& read = consumer.layout.per_vertex_inputs;
  const bool needs_both =
      !consumer.is_es && (is_separable ? producer.version >= 150 : written && consumer.version < 400);
  if (!(written && read) && !needs_both) return;
  if (written && read && std::ranges::equal(written->members(), read->members(), {}, &Member::name, &Member::name))
    return;
  log.error("the {} and {} shaders must redeclare gl_PerVertex alike", stage_name(producer.stage),
            stage_name(consumer.stage));
}

// How many values the named members of a block hold, at the most.
uint32_t size_of_members(const Type& block, std::span<const std::string_view> names) {
  uint32_t size = 0;
  for (const Member& member : block.members()) {
    if (std::ranges::count(names, member.name) > 0) size = std::max({size, 1U, member.type.component_count()});
  }
  return size;
}

// Where both are redeclared, gl_PerFragment must have just what gl_PerVertex feeds (GL 4.6 compatibility, 7.4.1).
void check_per_fragment_block(const Module& producer, const Module& consumer, LinkLog& log) {
  constexpr std::string_view families[][3] = {{"gl_Color", "gl_FrontColor", "gl_BackColor"},
                                              {"gl_SecondaryColor", "gl_FrontSecondaryColor", "gl_BackSecondaryColor"},
                                              {"gl_FogFragCoord"},
                                              {"gl_TexCoord"}};
  const std::optional<Type>& written = producer.layout.per_vertex_outputs;
  const std::optional<Type>& read = consumer.layout.per_vertex_inputs;
  if (!written || !read) return;
  for (const auto& names : families) {
    if (size_of_members(*written, names) == size_of_members(*read, names)) continue;
    log.error("gl_PerFragment and the {} shader's gl_PerVertex disagree about {}", stage_name(producer.stage),
              names[0]);
  }
}

// The colours of both faces must be declared as the input that they feed (GLSL 3.30, 4.3.9.1).
void check_color(const Module& producer, const InterfaceVariable& input, LinkLog& log) {
  const BuiltIn front = input.qualifiers.built_in;
  if (front != BuiltIn::front_color && front != BuiltIn::front_secondary_color) return;
  const BuiltIn back = front == BuiltIn::front_color ? BuiltIn::back_color : BuiltIn::back_secondary_color;
  for (const InterfaceVariable& output : producer.variables) {
    if (!output.used || (output.qualifiers.built_in != front && output.qualifiers.built_in != back)) continue;
    if (output.qualifiers.interpolation != input.qualifiers.interpolation) {
      log.error("'{}' and '{}' must be declared with the same interpolation", output.name, input.name);
    }
  }
}

// GLSL ES 1.00, 4.6.4.
void check_built_in_invariance(const Module& producer, const InterfaceVariable& input, LinkLog& log) {
  const BuiltIn built_in = input.qualifiers.built_in;
  if (!producer.is_es || !input.qualifiers.invariant || producer.layout.all_outputs_invariant) return;
  if (built_in != BuiltIn::frag_coord && built_in != BuiltIn::point_coord) return;
  const BuiltIn source = built_in == BuiltIn::frag_coord ? BuiltIn::position : BuiltIn::point_size;
  if (std::ranges::any_of(producer.variables, [&](const InterfaceVariable& output) {
        return output.qualifiers.built_in == source && output.qualifiers.invariant;
      })) {
    return;
  }
  log.error("{} is invariant, but the output that it comes from is not", input.name);
}

}  // namespace

void check_varyings(const Module& producer, const Module& consumer, bool is_separable, LinkLog& log) {
  if (consumer.is_spirv) return;  // It may take a location apart in any way, and a mismatch only reads zeros.
  if (consumer.stage == Stage::fragment) check_per_fragment_block(producer, consumer, log);
  // Since GLSL 1.30, it is enough that the output is declared.
  const bool must_be_written = !consumer.is_es && std::max(producer.version, consumer.version) < 130;
  for (const InterfaceVariable& input : consumer.variables) {
    if (input.storage != Storage::input) continue;
    if (is_built_in(input)) {
      if (input.is_block()) check_per_vertex_blocks(producer, consumer, is_separable, log);
      if (input.used) check_color(producer, input, log);
      check_built_in_invariance(producer, input, log);
      continue;
    }
    const InterfaceVariable* output = find_partner(producer, consumer, input);
    if (output) PairCheck(producer, consumer, Match::loose, log).run(*output, input);
    if (output && input.used && output->qualifiers.stream != 0) {
      log.error("the fragment shader reads '{}', but only vertex stream 0 reaches it", input.interface_name());
    }
    if (input.used && (!output || (must_be_written && !output->used))) {
      log.error("the {} shader reads '{}', which the {} shader does not {}", stage_name(consumer.stage),
                input.interface_name(), stage_name(producer.stage), output ? "write" : "declare as an output");
    }
  }
}

void check_exact_match(const Module& producer, const Module& consumer, LinkLog& log) {
  const auto checked_partner = [&](const Module& other, const Module& own, const InterfaceVariable& variable) {
    const InterfaceVariable* partner = find_partner(other, own, variable);
    if (partner && first_located_word(other, *partner) == first_located_word(own, variable)) return partner;
    log.error("'{}' of the {} shader has no match in the {} shader", variable.interface_name(), stage_name(own.stage),
              stage_name(other.stage));
    return static_cast<const InterfaceVariable*>(nullptr);
  };
  for (const InterfaceVariable& output : producer.variables) {
    if (is_varying(output, Storage::output)) checked_partner(consumer, producer, output);
  }
  for (const InterfaceVariable& input : consumer.variables) {
    const InterfaceVariable* output =
        is_varying(input, Storage::input) ? checked_partner(producer, consumer, input) : nullptr;
    if (output) PairCheck(producer, consumer, Match::exact, log).run(*output, input);
  }
}

}  // namespace tessera::shader
