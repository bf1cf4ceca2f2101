#pragma once

#include <string_view>

namespace tessera {

// Writes "tessera: <message>" as one line to standard error.
void log_message(std::string_view message);

}  // namespace tessera
