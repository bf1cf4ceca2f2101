#include "gl/checks.h"

#include <string>
#include <vector>

namespace tessera::gl {

bool reject_enum(Context& context, const char* argument, GLenum value, std::initializer_list<GLenum> choices) {
  std::vector<GLenum> admitted(choices);
  std::erase_if(admitted, [&](GLenum choice) { return !context.admits(choice); });
  std::string list;
  for (const GLenum& choice : admitted) {
    const char* separator = list.empty() ? "" : &choice == &admitted.back() ? " or " : ", ";
    list += fmt::format("{}{}", separator, EnumName{choice});
  }
  return context.reject(GL_INVALID_ENUM, "{} is {}, but must be {}", argument, EnumName{value}, list);
}

}  // namespace tessera::gl
