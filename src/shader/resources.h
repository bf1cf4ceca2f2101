#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.h"
#include "shader/memory_layout.h"
#include "shader/stage.h"
#include "shader/type.h"

// What the API can learn about a program: lists of active resources, as in GL 4.6 core, 7.3.1.
namespace tessera::shader {

// A variable, a block, a buffer or a subroutine. Properties that do not apply are -1.
struct Resource {
  std::string name;  // Without the "[0]" of an array of basic types. Empty if it has none.
  BasicType type;
  bool is_array = false;
  uint32_t array_size = 1;
  StageMask stages = 0;  // Those that use it.

  int32_t location = -1;
  int32_t index = -1;  // Of a fragment output.
  uint8_t component = 0;
  uint8_t element_locations = 1;  // Those that each element of an array takes.
  bool is_per_patch = false;

  // For a variable in a buffer.
  bool row_major = false;
  int32_t block = -1;   // Its uniform block, storage block or feedback buffer.
  int32_t buffer = -1;  // Its atomic counter buffer.
  int32_t offset = -1;
  int32_t array_stride = -1;
  int32_t matrix_stride = -1;
  uint32_t top_level_array_size = 1;
  uint32_t top_level_array_stride = 0;

  // For a block or a buffer. Each element of an array of blocks is a block of its own.
  uint32_t size = 0;             // Or the stride of a feedback buffer.
  uint32_t binding = 0;          // The one that it starts with.
  std::optional<uint32_t> slot;  // The IR's buffer, if a stage uses it.
  // The indices of its variables or, for a subroutine uniform, of the functions that it can choose.
  std::vector<uint32_t> members;

  std::string full_name() const { return is_array && !name.empty() ? name + "[0]" : name; }
};

struct Resources : std::vector<Resource> {
  // Call this once the list is complete: find_resource() sees only what it has indexed.
  void index_names();
  std::vector<uint32_t> by_name;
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
// An array answers to its name, and to that of each element. A name may leave out one last "[0]".
std::optional<ResourceElement> find_resource(const Resources& resources, std::string_view name);

// The API sees a variable as its leaves: values of basic types, and arrays of them.
inline bool is_leaf(const Type& type) { return type.is_basic() || (type.is_array() && type.element().is_basic()); }

struct Leaf {
  std::string name;
  Type type;
  MemoryLayout layout;
  uint32_t first_component = 0;
  uint32_t offset = 0;  // In that layout.

  Resource to_resource() const;
};

// In order. Members of a record without a name go by their own names. An unsized array has one element.
void for_each_leaf(const Leaf& whole, FunctionRef<void(const Leaf&)> visit);
// One step of that walk.
void for_each_part(const Leaf& whole, FunctionRef<void(const Leaf&)> visit);
void for_each_member(const Leaf& record, FunctionRef<void(const Leaf&, const Member&)> visit);

}  // namespace tessera::shader
