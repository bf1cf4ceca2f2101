#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "shader/module.h"
#include "shader/variables/cells.h"

namespace tessera::shader {

// A variable or a part of one, with its indices evaluated, so that it can be read and written without repeating their
// side effects.
class Place {
 public:
  Place(Type type, std::shared_ptr<Cells> cells) : type_(std::move(type)), cells_(std::move(cells)) {}
  // An interface variable. With cells, it is an input that they hold a copy of.
  Place(Type type, StageStorage& storage, uint32_t variable, std::shared_ptr<Cells> cells = nullptr)
      : type_(std::move(type)), cells_(std::move(cells)), storage_(&storage), variable_(variable) {}

  // Each narrows the place. A computed index that is out of range means the last part.
  void choose_part(uint32_t part);
  void choose_part(ir::Value index);
  void choose_components(std::span<const uint8_t> swizzle);

  Values read() const;
  void write(std::span<const ir::Value> values) const;
  ir::Value length() const;  // Of an array.
  // On a scalar in a buffer or a shared variable. Gives its old value.
  ir::Value atomic(const ir::Atomic& operation) const;
  Values interpolate(const ir::InterpolationPoint& point) const;  // Of a fragment shader's input.

 private:
  struct PathStep {
    uint32_t index = 0;
    ir::Value dynamic_index;
  };

  std::vector<AccessStep> path() const;
  // To one component of the swizzle.
  std::vector<AccessStep> path_to(uint32_t i) const;
  Values load() const;
  void store(std::span<const ir::Value> values) const;
  uint32_t size() const { return swizzle_size_ > 0 ? swizzle_size_ : type_.component_count(); }
  uint32_t component(uint32_t i) const { return first_component_ + (swizzle_size_ > 0 ? swizzle_[i] : i); }

  Type type_;  // Before the swizzle.
  std::array<uint8_t, 4> swizzle_ = {};
  uint8_t swizzle_size_ = 0;

  std::shared_ptr<Cells> cells_;
  uint32_t first_component_ = 0;
  std::vector<DynamicStep> dynamic_steps_;

  // Without cells, the linker loads and stores what the path leads to.
  StageStorage* storage_ = nullptr;
  uint32_t variable_ = 0;
  std::vector<PathStep> path_;
};

// Whether each access to such an interface variable goes to the linker's storage, with no copy in between.
constexpr bool is_in_storage(Stage stage, Storage storage) {
  if (storage == Storage::input) return stage == Stage::tess_control || stage == Stage::tess_evaluation;
  return storage != Storage::output || stage == Stage::tess_control;
}

}  // namespace tessera::shader
