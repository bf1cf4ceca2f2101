#include "gl/program/executable.h"

#include <fmt/core.h>

#include "render/recorder.h"
#include "shader/legacy/pixel_rectangle.h"
#include "shader/limits.h"
#include "shader/sampler_target.h"

namespace tessera::gl {

uint64_t next_code_serial() {
  static constinit std::atomic<uint64_t> last = 0;
  return ++last;
}

Executable::Executable(std::unique_ptr<const shader::LinkedProgram> linked) : Executable(std::move(linked), nullptr) {}

Executable::Executable(std::shared_ptr<const shader::LinkedProgram> linked, Ref<render::Program> code)
    : uniform_words(linked->initial_uniform_words),
      linked_(std::move(linked)),
      code_(code ? std::move(code) : render::Program::create(linked_->code)) {
  uniform_words.resize(uniform_words.size() + 4 * linked_->state.size());
  for (const shader::SamplerSlot& slot : linked_->samplers) {
    samplers.push_back({.target = texture_target(slot.type), .unit = slot.initial_unit, .is_sampled = slot.is_sampled});
  }
  for (const shader::UniformBlock& block : linked_->uniform_blocks) block_bindings.push_back(block.initial_binding);
}

Executable::~Executable() = default;

void Executable::set_name(std::string name) {
  name_ = std::move(name);
  code_->set_name(name_);
}

Ref<Executable> Executable::duplicate() const { return new Executable(linked_, code_); }

std::string Executable::find_sampler_conflict() const {
  constexpr uint8_t unused = UINT8_MAX;
  std::array<uint8_t, shader::pixel_texture_unit + 1> slot_of_unit;
  slot_of_unit.fill(unused);
  for (size_t slot = 0; slot < samplers.size(); ++slot) {
    if (!samplers[slot].is_sampled) continue;
    const uint8_t other = std::exchange(slot_of_unit[samplers[slot].unit], static_cast<uint8_t>(slot));
    if (other != unused && samplers[other].target != samplers[slot].target) {
      return fmt::format("a {} and a {} both use texture unit {}", type_name(linked_->samplers[other].type),
                         type_name(linked_->samplers[slot].type), samplers[slot].unit);
    }
  }
  return {};
}

}  // namespace tessera::gl
