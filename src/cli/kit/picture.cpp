#include "cli/kit/picture.h"

#include <fmt/core.h>
#include <png.h>

#include <cstdio>
#include <stdexcept>

namespace tessera::kit {
namespace {

constexpr int largest_side = 16384;

// A negative stride tells libpng that the bottom row comes first.
int stride_of(const Picture& picture) { return -4 * picture.size.width; }

}  // namespace

Size parse_size(const std::string& text) {
  Size size;
  char extra = 0;
  const auto fits = [](int side) { return side >= 1 && side <= largest_side; };
  if (std::sscanf(text.c_str(), "%6dx%6d%c", &size.width, &size.height, &extra) != 2 || !fits(size.width) ||
      !fits(size.height)) {
    throw std::runtime_error(fmt::format("the size '{}' is not WIDTHxHEIGHT, each from 1 to {}", text, largest_side));
  }
  return size;
}

void write_png(const Picture& picture, const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.size.width),
                  .height = static_cast<png_uint_32>(picture.size.height),
                  .format = PNG_FORMAT_RGBA,
                  .flags = PNG_IMAGE_FLAG_FAST};
  if (!png_image_write_to_file(&image, path.c_str(), 0, picture.bytes.data(), stride_of(picture), nullptr)) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, image.message));
  }
}

Picture read_png(const std::string& path) {
  png_image image{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&image, path.c_str())) {
    Picture picture({static_cast<int>(image.width), static_cast<int>(image.height)});
    image.format = PNG_FORMAT_RGBA;
    if (png_image_finish_read(&image, nullptr, picture.bytes.data(), stride_of(picture), nullptr)) return picture;
  }
  throw std::runtime_error(fmt::format("cannot read {}: {}", path, image.message));
}

}  // namespace tessera::kit
