#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tessera::kit {

struct Size {
  int width = 0;
  int height = 0;

  float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
  bool operator==(const Size&) const = default;
};

// Reads "1280x720". Throws std::runtime_error.
Size parse_size(const std::string& text);

// RGBA with 8 bits a channel, bottom row first as OpenGL has it.
struct Picture {
  explicit Picture(Size size) : size(size), bytes(size_t{4} * size.width * size.height) {}

  Size size;
  std::vector<uint8_t> bytes;
};

// These throw std::runtime_error.
void write_png(const Picture& picture, const std::string& path);
Picture read_png(const std::string& path);

}  // namespace tessera::kit
