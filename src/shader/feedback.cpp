#include "shader/feedback.h"

#include <algorithm>

#include "shader/legacy/adaptation.h"
#include "shader/limits.h"
#include "shader/memory_layout.h"

namespace tessera::shader {
namespace {

// The leaves of a stage's outputs, and the first component of each.
struct Outputs {
  std::vector<Resource> resources;
  std::vector<InterfaceComponent> places;
};

Outputs list_outputs(const Module& module) {
  Outputs outputs;
  for (uint32_t i = 0; i < module.variables.size(); ++i) {
    const InterfaceVariable& variable = module.variables[i];
    if (variable.storage != Storage::output) continue;
    for_each_leaf(variable.name.empty() ? "" : variable.interface_name(), variable.type, {}, [&](const Leaf& leaf) {
      outputs.resources.push_back(leaf.to_resource());
      outputs.places.push_back({i, leaf.first_component});
    });
  }
  return outputs;
}

uint16_t captured_slot(const Module& producer, InterfaceComponent place, VaryingSlots& slots) {
  const Declaration output = declaration_of(producer, place);
  if (const std::optional<uint32_t> slot = fixed_vertex_slot(output)) return *slot;
  const BuiltIn built_in = output.qualifiers.built_in;
  return slots.add(built_in == BuiltIn::none ? place : built_in_component(built_in, output.component));
}

}  // namespace

void link_vertex_log(bool two_sided, VaryingSlots& slots, ir::FeedbackInterface& feedback) {
  const auto capture_up_to = [&](BuiltIn built_in, uint32_t end) {
    for (uint32_t i = 0; feedback.words.size() < end; ++i, feedback.strides[0] += sizeof(uint32_t)) {
      feedback.words.push_back(
          {static_cast<uint16_t>(slots.add(built_in_component(built_in, i))), 0, feedback.strides[0]});
    }
  };
  capture_up_to(BuiltIn::front_color, logged_word::back_color);
  capture_up_to(two_sided ? BuiltIn::back_color : BuiltIn::front_color, logged_word::secondary_color);
  capture_up_to(BuiltIn::front_secondary_color, logged_word::fog_coordinate);
  capture_up_to(BuiltIn::fog_coordinate, logged_word::texture_coordinates);
  capture_up_to(BuiltIn::texture_coordinate, logged_word::count);
}

void link_feedback(const Module& producer, const LinkOptions& options, VaryingSlots& slots, LinkedProgram& program,
                   LinkLog& log) {
  if (options.captured_varyings.empty()) return;
  const Outputs outputs = list_outputs(producer);
  const uint32_t limit = options.captures_interleaved ? limits::max_feedback_interleaved_components
                                                      : limits::max_feedback_separate_components;
  ir::FeedbackInterface& feedback = program.code->feedback;
  for (const std::string& name : options.captured_varyings) {
    const std::optional<ResourceElement> found = find_resource(outputs.resources, name);
    if (!found) {
      return log.error("transform feedback names '{}', which is no output of the {} shader", name,
                       stage_name(producer.stage));
    }
    const Resource& output = outputs.resources[found->resource];
    const uint32_t size = output.name == name ? output.array_size : 1;
    const uint32_t count = size * output.type.component_count();
    const auto buffer = static_cast<uint16_t>(options.captures_interleaved ? 0 : program.captured_varyings.size());
    uint32_t& stride = feedback.strides[buffer];
    if (stride / sizeof(uint32_t) + count > limit) {
      return log.error("with '{}', transform feedback writes more than {} components to one buffer", name, limit);
    }

    InterfaceComponent place = outputs.places[found->resource];
    place.component += found->element * output.type.component_count();
    for (uint32_t i = 0; i < count; ++i, ++place.component, stride += sizeof(uint32_t)) {
      const uint16_t slot = captured_slot(producer, place, slots);
      if (std::ranges::find(feedback.words, slot, &ir::CapturedWord::slot) != feedback.words.end()) {
        return log.error("transform feedback names '{}' more than once", name);
      }
      feedback.words.push_back({slot, buffer, stride});
    }
    program.captured_varyings.push_back({.name = name, .type = output.type, .array_size = size});
  }
}

}  // namespace tessera::shader
