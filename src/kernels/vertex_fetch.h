#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "ir/builder.h"
#include "kernels/vertex_format.h"

namespace tessera::kernels {

enum class AttributeRate : uint8_t { constant, per_vertex, per_instance, per_several_instances };

struct AttributeKey {
  AttributeRate rate = AttributeRate::constant;
  VertexFormat format;

  bool operator==(const AttributeKey&) const = default;
};

// Where an attribute's elements are. A constant attribute is eight words. At least 32 bytes can be read at `data`.
struct AttributeSource {
  const std::byte* data;
  uint32_t stride;
  uint32_t last_element;  // Elements past this one read as this one.
  uint32_t divisor;
  uint32_t first_element;  // The one at `data`, from which `last_element` counts.
};

struct VertexIds {
  ir::UInt vertex;
  ir::UInt instance;
  ir::UInt base_instance;
};

using AttributeWords = std::array<ir::UInt, 8>;  // Only 64-bit inputs see the last four.

// Emits the fetch of one attribute from an AttributeSource.
AttributeWords fetch_attribute(const AttributeKey& key, ir::Pointer source, const VertexIds& ids);

}  // namespace tessera::kernels
