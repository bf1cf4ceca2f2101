#include "gl/program/executable.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <iterator>
#include <utility>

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
  const auto bind = [](const shader::OpaqueSlot& slot) {
    return SamplerBinding{texture_target(slot.type), slot.initial_unit, slot.is_accessed};
  };
  std::ranges::transform(linked_->samplers, std::back_inserter(samplers), bind);
  std::ranges::transform(linked_->images, std::back_inserter(images), bind);
  for (const shader::Resource& block : linked_->uniform_blocks) block_bindings.push_back(block.binding);
  for (const shader::Resource& block : linked_->storage_blocks) storage_bindings.push_back(block.binding);
}

Executable::~Executable() = default;

void Executable::set_name(std::string name) {
  name_ = std::move(name);
  code_->set_name(name_);
}

Ref<Executable> Executable::duplicate() const { return new Executable(linked_, code_); }

void Executable::take_bindings(std::span<const Ref<Executable>> sources) {
  auto sampler = samplers.begin();
  auto image = images.begin();
  auto block = block_bindings.begin();
  auto storage = storage_bindings.begin();
  for (const Ref<Executable>& source : sources) {
    for (const SamplerBinding& binding : source->samplers) sampler++->unit = binding.unit;
    for (const SamplerBinding& binding : source->images) image++->unit = binding.unit;
    block = std::ranges::copy(source->block_bindings, block).out;
    storage = std::ranges::copy(source->storage_bindings, storage).out;
  }
}

uint32_t* Executable::take_words(std::span<const Ref<Executable>> sources) {
  uint32_t* end = uniform_words.data();
  for (const Ref<Executable>& source : sources) {
    end = std::copy_n(source->uniform_words.data(), source->linked().initial_uniform_words.size(), end);
  }
  return end;
}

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
