#include "base/log.h"

#include <cstdio>

namespace tessera {

void log_message(std::string_view message) {
  std::fprintf(stderr, "tessera: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace tessera
