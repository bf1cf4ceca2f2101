#include "shader/variables/place.h"

#include "shader/type_parts.h"

namespace tessera::shader {

void Place::choose_part(uint32_t part) {
  if (swizzle_size_ > 0) return choose_components(std::array{static_cast<uint8_t>(part)});
  if (cells_) {
    first_component_ += first_component_of_part(type_, part);
  } else {
    path_.push_back({.index = part});
  }
  type_ = part_type(type_, part);
}

void Place::choose_part(ir::Value index) {
  // An array that ends a storage block has no parts to count, so this leaves its index for the linker to bound.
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
  if (!cells_) return load();
  Values values(size());
  const std::vector<Scalar> scalars = type_.is_numeric() ? std::vector<Scalar>() : component_scalars(type_);
  for (uint32_t i = 0; i < values.size(); ++i) {
    values[i] = cells_->read(component(i), dynamic_steps_, type_.is_numeric() ? type_.scalar : scalars[i]);
  }
  return values;
}

std::vector<AccessStep> Place::path() const {
  std::vector<AccessStep> steps;
  for (const PathStep& step : path_)
    steps.push_back({step.index, step.dynamic_index.has_value() ? &step.dynamic_index : nullptr});
  return steps;
}

std::vector<AccessStep> Place::path_to(uint32_t i) const {
  std::vector<AccessStep> steps = path();
  if (type_.is_vector()) steps.push_back({swizzle_[i]});
  return steps;
}

Values Place::load() const {
  Values values;
  storage_->load(variable_, path(), values);
  if (swizzle_size_ == 0) return values;
  Values chosen(swizzle_size_);
  for (uint32_t i = 0; i < swizzle_size_; ++i) chosen[i] = values[swizzle_[i]];
  return chosen;
}

// Other invocations may own the components that a swizzle leaves out, so those are not touched.
void Place::store(std::span<const ir::Value> values) const {
  if (swizzle_size_ == 0) return storage_->store(variable_, path(), values);
  for (uint32_t i = 0; i < swizzle_size_; ++i) storage_->store(variable_, path_to(i), values.subspan(i, 1));
}

void Place::write(std::span<const ir::Value> values) const {
  if (values.empty()) return;
  if (!cells_) return store(values);
  for (uint32_t i = 0; i < values.size(); ++i) cells_->write(component(i), dynamic_steps_, values[i]);
}

ir::Value Place::length() const {
  return type_.is_unsized_array() ? storage_->runtime_length(variable_, path()) : ir::Int(type_.length());
}

ir::Value Place::atomic(const ir::Atomic& operation) const {
  return storage_->atomic(variable_, path_to(0), operation);
}

Values Place::interpolate(const ir::InterpolationPoint& point) const {
  const auto read_at = [&](uint32_t chosen) { return storage_->interpolate(variable_, chosen, point); };
  Values values(size());
  for (uint32_t i = 0; i < values.size(); ++i) values[i] = select_among(component(i), dynamic_steps_, read_at);
  return values;
}

}  // namespace tessera::shader
