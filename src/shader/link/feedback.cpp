#include "shader/link/feedback.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "shader/legacy/adaptation.h"
#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

Leaf whole_output(const Module& module, const InterfaceVariable& variable) {
  return {api_name(variable), per_vertex_type(module, variable)};
}

// The n of gl_SkipComponentsn.
std::optional<uint32_t> skipped_components(std::string_view name) {
  constexpr std::string_view prefix = "gl_SkipComponents";
  if (name.size() != prefix.size() + 1 || !name.starts_with(prefix) || name.back() < '1' || name.back() > '4')
    return {};
  return name.back() - '0';
}

class FeedbackLinker {
 public:
  FeedbackLinker(const Module& producer, VaryingSlots& slots, LinkedProgram& program, LinkLog& log)
      : producer_(producer), slots_(slots), program_(program), feedback_(program.code->feedback), log_(log) {}

  void capture_named(const LinkOptions& options);
  void capture_qualified();

 private:
  struct Buffer {
    uint64_t end = 0;  // Of what has been placed in it.
    uint32_t alignment = word_size;
    std::optional<uint32_t> stream;
  };

  bool capture_marker(const std::string& name, uint32_t& buffer);
  uint64_t capture_value(const Leaf& value, uint32_t variable, uint32_t buffer, uint64_t offset);
  void capture_block(const Leaf& block, uint32_t variable, uint32_t buffer);
  uint64_t capture(Resource varying, InterfaceWord place, uint32_t buffer, uint64_t offset);
  uint16_t captured_slot(InterfaceWord place);
  void describe_buffers();

  const Module& producer_;
  VaryingSlots& slots_;
  LinkedProgram& program_;
  ir::FeedbackInterface& feedback_;
  LinkLog& log_;
  std::array<Buffer, limits::max_feedback_buffers> buffers_;
};

uint16_t FeedbackLinker::captured_slot(InterfaceWord place) {
  const Declaration output = declaration_of(producer_, place);
  if (const std::optional<uint32_t> slot = fixed_slot(output)) return *slot;
  const BuiltIn built_in = output.qualifiers.built_in;
  return slots_.add(built_in == BuiltIn::none ? place : built_in_word(built_in, output.component),
                    output.qualifiers.patch);
}

// Returns where the varying ends.
uint64_t FeedbackLinker::capture(Resource varying, InterfaceWord place, uint32_t buffer_index, uint64_t offset) {
  const uint32_t width = words_per_component(varying.type);
  const uint32_t words = varying.array_size * word_count(varying.type);
  const uint64_t end = offset + uint64_t{words} * word_size;
  static_assert(limits::max_feedback_interleaved_components == limits::max_feedback_separate_components);
  if (log_.failed()) return end;
  if (buffer_index >= buffers_.size() || end > limits::max_feedback_interleaved_components * word_size) {
    log_.error("'{}' lies outside the {} transform feedback buffers of {} components", varying.name, buffers_.size(),
               limits::max_feedback_interleaved_components);
    return end;
  }
  Buffer& buffer = buffers_[buffer_index];
  const uint32_t stream = declaration_of(producer_, place).qualifiers.stream;
  if (std::exchange(buffer.stream, stream).value_or(stream) != stream || stream >= limits::max_vertex_streams) {
    log_.error("'{}' is of another vertex stream than the rest of its transform feedback buffer", varying.name);
  }
  buffer.end = std::max(buffer.end, end);
  buffer.alignment = std::max(buffer.alignment, width * word_size);
  for (uint32_t i = 0; i < words && !log_.failed(); ++i) {
    const ir::CapturedWord word = {captured_slot({place.variable, place.component + i / width, i % width == 1}),
                                   static_cast<uint16_t>(buffer_index), static_cast<uint32_t>(offset + i * word_size)};
    for (const ir::CapturedWord& other : feedback_.words) {
      if (other.slot == word.slot) log_.error("transform feedback names '{}' more than once", varying.name);
      if (other.buffer == word.buffer && other.offset == word.offset) {
        log_.error("'{}' overlaps another output in transform feedback buffer {}", varying.name, buffer_index);
      }
    }
    feedback_.words.push_back(word);
  }
  varying.offset = static_cast<int32_t>(offset);
  varying.block = static_cast<int32_t>(buffer_index);
  if (producer_.is_spirv) varying.name.clear();
  program_.captured_varyings.push_back(std::move(varying));
  return end;
}

// gl_NextBuffer and gl_SkipComponents.
bool FeedbackLinker::capture_marker(const std::string& name, uint32_t& buffer) {
  const std::optional<uint32_t> skipped = skipped_components(name);
  if (!skipped && name != "gl_NextBuffer") return false;
  program_.captured_varyings.push_back({.name = name, .array_size = skipped.value_or(0)});
  if (skipped) {
    buffers_[buffer].end += *skipped * word_size;
  } else if (buffer + 1 < buffers_.size()) {
    ++buffer;
  } else {
    log_.error("gl_NextBuffer goes past the last of {} transform feedback buffers", buffers_.size());
  }
  return true;
}

void FeedbackLinker::capture_named(const LinkOptions& options) {
  Resources outputs;
  std::vector<InterfaceWord> places;
  for (uint32_t i = 0; i < producer_.variables.size(); ++i) {
    if (producer_.variables[i].storage != Storage::output) continue;
    for_each_leaf(whole_output(producer_, producer_.variables[i]), [&](const Leaf& leaf) {
      outputs.push_back(leaf.to_resource());
      places.push_back({i, leaf.first_component});
    });
  }
  outputs.index_names();
  uint32_t buffer = 0;
  for (const std::string& name : options.captured_varyings) {
    if (options.captures_interleaved && !options.is_es && capture_marker(name, buffer)) continue;
    const std::optional<ResourceElement> found = find_resource(outputs, name);
    if (!found) {
      return log_.error("transform feedback names '{}', which is no output of the {} shader", name,
                        stage_name(producer_.stage));
    }
    const Resource& output = outputs[found->resource];
    InterfaceWord place = places[found->resource];
    place.component += found->element * output.type.component_count();
    if (!options.captures_interleaved) buffer = static_cast<uint32_t>(program_.captured_varyings.size());
    capture({.name = name, .type = output.type, .array_size = output.name == name ? output.array_size : 1}, place,
            buffer, buffers_[buffer].end);
  }
  describe_buffers();
}

// Each aggregate starts, and ends, at a multiple of its widest component (GLSL 4.60, 4.4.2.1).
uint64_t FeedbackLinker::capture_value(const Leaf& value, uint32_t variable, uint32_t buffer, uint64_t offset) {
  const uint32_t alignment = capture_alignment(value.type);
  offset = round_up(offset, alignment);
  if (is_leaf(value.type)) {
    Resource varying = value.to_resource();
    varying.is_array = false;  // Its name has no subscript.
    return capture(std::move(varying), {variable, value.first_component}, buffer, offset);
  }
  for_each_part(value, [&](const Leaf& part) { offset = capture_value(part, variable, buffer, offset); });
  return round_up(offset, alignment);
}

// Each block of an array goes to the next buffer.
void FeedbackLinker::capture_block(const Leaf& block, uint32_t variable, uint32_t buffer) {
  if (block.type.is_array()) {
    return for_each_part(block, [&](const Leaf& element) {
      capture_block(element, variable, std::exchange(buffer, buffer + element.type.element_count()));
    });
  }
  const std::optional<uint32_t> block_offset = producer_.variables[variable].qualifiers.xfb_offset;
  uint64_t offset = block_offset.value_or(0);
  for_each_member(block, [&](const Leaf& value, const Member& member) {
    if (!block_offset && !member.qualifiers.xfb_offset) return;
    if (member.qualifiers.xfb_offset) offset = *member.qualifiers.xfb_offset;
    offset = capture_value(value, variable, buffer, offset);
  });
}

void FeedbackLinker::capture_qualified() {
  for (uint32_t i = 0; i < producer_.variables.size(); ++i) {
    const InterfaceVariable& variable = producer_.variables[i];
    const Qualifiers& qualifiers = variable.qualifiers;
    if (variable.storage != Storage::output) continue;
    if (variable.is_block()) {
      capture_block(whole_output(producer_, variable), i, qualifiers.xfb_buffer);
    } else if (qualifiers.xfb_offset) {
      capture_value(whole_output(producer_, variable), i, qualifiers.xfb_buffer, *qualifiers.xfb_offset);
    }
  }
  std::ranges::sort(program_.captured_varyings, {},
                    [](const Resource& varying) { return std::pair(varying.block, varying.offset); });
  for (size_t i = 0; i < buffers_.size(); ++i) {
    Buffer& buffer = buffers_[i];
    const uint64_t stride = producer_.layout.xfb_strides[i].value_or(round_up(buffer.end, buffer.alignment));
    if (stride < buffer.end || stride % buffer.alignment != 0) {
      log_.error("the xfb_stride of buffer {} must be a multiple of {}, and at least {}", i, buffer.alignment,
                 buffer.end);
    }
    buffer.end = stride;
  }
  describe_buffers();
}

void FeedbackLinker::describe_buffers() {
  for (uint32_t i = 0; i < buffers_.size(); ++i) {
    const Buffer& buffer = buffers_[i];
    if (buffer.end > limits::max_feedback_interleaved_components * word_size) {
      return log_.error("transform feedback buffer {} has more than {} components for each vertex", i,
                        limits::max_feedback_interleaved_components);
    }
    // A stride alone captures nothing, and needs no buffer.
    if (buffer.end == 0 || (!buffer.stream && producer_.layout.has_xfb_qualifiers)) continue;
    feedback_.strides[i] = static_cast<uint32_t>(buffer.end);
    feedback_.streams[i] = static_cast<uint8_t>(buffer.stream.value_or(0));
    program_.feedback_buffers.push_back({.size = feedback_.strides[i], .binding = i});
  }
  // From here on, a varying knows its buffer by its place in that list.
  for (uint32_t i = 0; i < program_.captured_varyings.size() && !log_.failed(); ++i) {
    Resource& varying = program_.captured_varyings[i];
    if (varying.block < 0) continue;
    const auto buffer = std::ranges::find(program_.feedback_buffers, uint32_t(varying.block), &Resource::binding);
    varying.block = static_cast<int32_t>(buffer - program_.feedback_buffers.begin());
    buffer->members.push_back(i);
  }
}

}  // namespace

void link_vertex_log(uint32_t count, bool two_sided, VaryingSlots& slots, ir::FeedbackInterface& feedback) {
  const auto capture_up_to = [&](BuiltIn built_in, uint32_t end) {
    for (uint32_t i = 0; feedback.words.size() < std::min(end, count); ++i, feedback.strides[0] += word_size) {
      feedback.words.push_back({static_cast<uint16_t>(slots.add(built_in_word(built_in, i))), 0, feedback.strides[0]});
    }
  };
  capture_up_to(BuiltIn::front_color, logged_word::back_color);
  capture_up_to(two_sided ? BuiltIn::back_color : BuiltIn::front_color, logged_word::texture_coordinates);
  capture_up_to(BuiltIn::texture_coordinate, logged_word::secondary_color);
  capture_up_to(BuiltIn::front_secondary_color, logged_word::fog_coordinate);
  capture_up_to(BuiltIn::fog_coordinate, logged_word::count);
}

void link_feedback(const Module& producer, const LinkOptions& options, VaryingSlots& slots, LinkedProgram& program,
                   LinkLog& log) {
  if (producer.layout.has_xfb_qualifiers) {
    FeedbackLinker(producer, slots, program, log).capture_qualified();
  } else if (!options.captured_varyings.empty() && !producer.is_spirv) {
    FeedbackLinker(producer, slots, program, log).capture_named(options);
  }
}

}  // namespace tessera::shader
