#include "shader/glsl/place.h"

#include <algorithm>

#include "shader/glsl/expressions.h"

namespace tessera::shader::glsl {

void Place::choose_part(uint32_t part) {
  if (swizzle_size_ > 0) return choose_components(std::array{static_cast<uint8_t>(part)});
  Type chosen = type_.is_record() ? type_.members()[part].type : part_type(type_);
  if (cells_) {
    first_component_ += type_.is_record() ? type_.first_component_of(part) : part * chosen.component_count();
  } else {
    path_.push_back({.index = part});
  }
  type_ = std::move(chosen);
}

void Place::choose_part(ir::Value index) {
  ir::UInt bounded = ir::min(ir::UInt(index), (swizzle_size_ > 0 ? swizzle_size_ : part_count(type_)) - 1);
  if (const std::optional<uint64_t> known = ir::constant_bits(bounded))
    return choose_part(static_cast<uint32_t>(*known));
  if (std::exchange(swizzle_size_, 0) > 0) {
    const uint32_t packed = swizzle_[0] | swizzle_[1] << 2 | swizzle_[2] << 4 | swizzle_[3] << 6;
    bounded = ir::UInt(packed) >> (bounded << 1) & 3;
    if (type_.is_scalar()) return;
  }
  Type chosen = part_type(type_);
  if (cells_) {
    dynamic_steps_.push_back({bounded, chosen.component_count(), part_count(type_)});
  } else {
    path_.push_back({.dynamic_index = bounded});
  }
  type_ = std::move(chosen);
}

void Place::choose_components(std::span<const uint8_t> swizzle) {
  std::array<uint8_t, 4> composed = {};
  for (size_t i = 0; i < swizzle.size(); ++i) composed[i] = swizzle_size_ > 0 ? swizzle_[swizzle[i]] : swizzle[i];
  swizzle_ = composed;
  swizzle_size_ = static_cast<uint8_t>(swizzle.size());
}

Values Place::read() const {
  if (type_.is_void()) return {};
  if (!cells_) return read_uniform();
  Values values(swizzle_size_ > 0 ? swizzle_size_ : type_.component_count());
  const std::vector<Scalar> scalars = type_.is_numeric() ? std::vector<Scalar>() : component_scalars(type_);
  for (uint32_t i = 0; i < values.size(); ++i) {
    values[i] = cells_->read(component(i), dynamic_steps_, type_.is_numeric() ? type_.scalar : scalars[i]);
  }
  return values;
}

Values Place::read_uniform() const {
  std::vector<AccessStep> path;
  for (const PathStep& step : path_)
    path.push_back({step.index, step.dynamic_index.has_value() ? &step.dynamic_index : nullptr});
  Values values;
  storage_->load(uniform_, path, values);
  if (swizzle_size_ == 0) return values;
  Values chosen(swizzle_size_);
  for (uint32_t i = 0; i < swizzle_size_; ++i) chosen[i] = values[swizzle_[i]];
  return chosen;
}

void Place::write(std::span<const ir::Value> values) const {
  for (uint32_t i = 0; i < values.size(); ++i) cells_->write(component(i), dynamic_steps_, values[i]);
}

}  // namespace tessera::shader::glsl
