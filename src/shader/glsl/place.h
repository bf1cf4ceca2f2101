#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "shader/glsl/cells.h"
#include "shader/module.h"

namespace tessera::shader::glsl {

// A variable or a part of one, with its indices evaluated, so that it can be read and written without repeating their
// side effects.
class Place {
 public:
  Place(Type type, std::shared_ptr<Cells> cells) : type_(std::move(type)), cells_(std::move(cells)) {}
  Place(Type type, StageStorage& storage, uint32_t uniform)
      : type_(std::move(type)), storage_(&storage), uniform_(uniform) {}

  // Each narrows the place. A computed index that is out of range means the last part.
  void choose_part(uint32_t part);
  void choose_part(ir::Value index);
  void choose_components(std::span<const uint8_t> swizzle);

  Values read() const;
  void write(std::span<const ir::Value> values) const;

 private:
  struct PathStep {
    uint32_t index = 0;
    ir::Value dynamic_index;
  };

  Values read_uniform() const;
  uint32_t component(uint32_t i) const { return first_component_ + (swizzle_size_ > 0 ? swizzle_[i] : i); }

  Type type_;  // Before the swizzle.
  std::array<uint8_t, 4> swizzle_ = {};
  uint8_t swizzle_size_ = 0;

  std::shared_ptr<Cells> cells_;
  uint32_t first_component_ = 0;
  std::vector<DynamicStep> dynamic_steps_;

  // A uniform has no cells: the linker loads what the path leads to.
  StageStorage* storage_ = nullptr;
  uint32_t uniform_ = 0;
  std::vector<PathStep> path_;
};

}  // namespace tessera::shader::glsl
