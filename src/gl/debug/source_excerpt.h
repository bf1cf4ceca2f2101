#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tessera::shader {
struct ShaderCode;
}

// The line of a shader that an error is about, with a mark under the place. Each line of an excerpt starts with a line
// feed, and it is empty if the place is not known.
namespace tessera::gl {

std::string excerpt_at(std::string_view source, size_t offset);

std::string excerpt_for_compile_log(const shader::ShaderCode& code, std::string_view log);
// `code` is the only shader of its stage.
std::string excerpt_for_link_log(const shader::ShaderCode& code, std::string_view log);

}  // namespace tessera::gl
