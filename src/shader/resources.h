#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "shader/stage.h"
#include "shader/type.h"

// What the API can learn about a program: lists of active resources, as in GL 4.6 core, 7.3.1.
namespace tessera::shader {

// An attribute, a fragment output, a uniform or a captured varying. Properties that do not apply are -1.
struct Resource {
  std::string name;  // Without the "[0]" of an array.
  BasicType type;
  bool is_array = false;
  uint32_t array_size = 1;
  StageMask stages = 0;  // Those that use it.
  int32_t location = -1;
  int32_t index = -1;  // Of a fragment output.

  // For a member of a uniform block.
  int32_t block = -1;
  int32_t offset = -1;
  int32_t array_stride = -1;
  int32_t matrix_stride = -1;
  bool row_major = false;

  std::string full_name() const { return is_array ? name + "[0]" : name; }
};

// Each element of an array of blocks is a block of its own.
struct UniformBlock {
  std::string name;
  uint32_t size = 0;
  StageMask stages = 0;
  std::vector<uint32_t> uniforms;  // Indices of its members.
  uint32_t initial_binding = 0;
  uint32_t buffer = 0;  // The IR's uniform buffer, or zero if no stage uses the block.
};

// "lights[2]" is the base "lights" with element 2.
struct ElementName {
  std::string_view base;
  std::optional<uint32_t> element;
};
ElementName split_element_name(std::string_view name);

struct ResourceElement {
  uint32_t resource = 0;
  uint32_t element = 0;
};
// An array answers to its name, and to that of each element.
std::optional<ResourceElement> find_resource(const std::vector<Resource>& resources, std::string_view name);

// The API sees a variable as its leaves: values of basic types, and arrays of them.
inline bool is_leaf(const Type& type) { return type.is_basic() || (type.is_array() && type.element().is_basic()); }

struct Leaf {
  std::string name;
  Type type;
  uint32_t first_component = 0;
  uint32_t offset = 0;  // In the layout of the walk.
  bool row_major = false;

  Resource to_resource() const;
};

struct MemoryLayout;
// In order. Members of a record without a name go by their own names.
void for_each_leaf(const std::string& name, const Type& type, const MemoryLayout& layout,
                   FunctionRef<void(const Leaf&)> visit);

}  // namespace tessera::shader
