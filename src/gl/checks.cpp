#include "gl/checks.h"

#include <string>
#include <vector>

namespace tessera::gl {

void raise_not_one_of(Context& context, const char* argument, GLenum value, std::initializer_list<GLenum> choices) {
  std::vector<GLenum> admitted(choices);
  std::erase_if(admitted, [&](GLenum choice) { return !context.admits(choice); });
  std::string list;
  for (const GLenum& choice : admitted) {
    const char* separator = list.empty() ? "" : &choice == &admitted.back() ? " or " : ", ";
    list += fmt::format("{}{}", separator, EnumName{choice});
  }
  context.raise(GL_INVALID_ENUM, "{} is {}, but must be {}", argument, EnumName{value}, list);
}

void raise_negative(Context& context, const char* argument, int64_t value) {
  context.raise(GL_INVALID_VALUE, "{} is {}, but must not be negative", argument, value);
}

void raise_bad_index(Context& context, const char* argument, GLuint index, size_t count) {
  context.raise(GL_INVALID_VALUE, "{} is {}, but must be less than {}", argument, index, count);
}

}  // namespace tessera::gl
