#include "gl/checks.h"

#include <string>

namespace tessera::gl {

bool reject_enum(Context& context, const char* argument, GLenum value, std::initializer_list<GLenum> choices) {
  std::string list;
  for (const GLenum& choice : choices) {
    const char* separator = list.empty() ? "" : &choice + 1 == choices.end() ? " or " : ", ";
    list += fmt::format("{}{}", separator, EnumName{choice});
  }
  return context.reject(GL_INVALID_ENUM, "{} is {}, but must be {}", argument, EnumName{value}, list);
}

}  // namespace tessera::gl
