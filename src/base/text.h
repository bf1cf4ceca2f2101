#pragma once

#include <string>
#include <string_view>

// For text that comes from outside, such as paths, labels and shaders, on its way to a terminal.
namespace tessera {

// Spells control characters and invalid UTF-8 as escapes, such as \x1b. Line feeds and tabs stay.
std::string printable(std::string_view text);

// In double quotes and on one line.
std::string in_quotes(std::string_view text);

}  // namespace tessera
