#pragma once

#include <cstdint>

namespace tessera::kit {

enum class Profile : uint8_t { core, compatibility, es };

struct Version {
  int major;
  int minor;
};

}  // namespace tessera::kit
