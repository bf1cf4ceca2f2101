#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tessera::shader {

struct LocationBinding {
  uint32_t location = 0;
  uint32_t index = 0;  // Of a fragment output.
};
using LocationBindings = std::map<std::string, LocationBinding>;

// What the application has asked of a program's next link. Layout qualifiers override the bindings.
struct LinkOptions {
  LocationBindings attribute_bindings;
  LocationBindings output_bindings;
  std::vector<std::string> captured_varyings;
  bool captures_interleaved = true;
  bool compatibility = false;  // Fixed function may stand in for stages, and the program may be relinked.
  bool separable = false;      // It may be joined with others.
  bool is_es = false;          // The rules of OpenGL ES apply.
};

}  // namespace tessera::shader
