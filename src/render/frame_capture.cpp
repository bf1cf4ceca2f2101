#include "render/frame_capture.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <system_error>

#include "base/folders.h"
#include "base/log.h"
#include "base/text.h"
#include "base/trace.h"
#include "render/image.h"

namespace {

// stb_image_write would stop the process if its buffer could not grow.
void* resize_or_throw(void* block, size_t size) {
  void* resized = std::realloc(block, size);
  return resized ? resized : throw std::bad_alloc();
}

}  // namespace

// Debian's static libpng cannot be part of a shared library, and the driver may need no library but libc.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_MALLOC(size) resize_or_throw(nullptr, size)
#define STBIW_REALLOC(block, size) resize_or_throw(block, size)
#define STBIW_FREE(block) std::free(block)
#include <stb/stb_image_write.h>

namespace tessera::render {
namespace {

constexpr size_t most_frame_bytes = size_t{512} << 20;  // The encoder counts in ints.

std::atomic<bool> has_failed{false};

std::string encode(Recorder& recorder, const ImageBox& frame, bool keeps_alpha) {
  const TexelLayout layout = TexelLayout::array(Encoding::unorm, keeps_alpha ? "rgba" : "rgb", 8);
  const size_t pitch = size_t{frame.width} * layout.bytes;
  if (pitch * frame.height > most_frame_bytes) throw std::system_error(EFBIG, std::generic_category());
  const auto pixels = std::make_unique_for_overwrite<std::byte[]>(pitch * frame.height);
  // An image counts rows upwards, and a PNG file downwards.
  const auto last_row = reinterpret_cast<uintptr_t>(&pixels[pitch * (frame.height - 1)]);
  read_back(recorder, {.start = last_row, .row_pitch = -pitch, .layout = layout}, frame, /*clamps=*/true);

  const trace::Span span("capture");
  int size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> png(
      stbi_write_png_to_mem(reinterpret_cast<unsigned char*>(pixels.get()), 0, static_cast<int>(frame.width),
                            static_cast<int>(frame.height), layout.bytes, &size),
      std::free);
  return {png.get(), png.get() + size};
}

// A forked child counts on from its parent, and an earlier run may have had the same process id.
void save(const std::string& png) {
  static std::atomic<uint32_t> frames{0};
  make_folders(settings().capture_folder, 0777);
  std::string path;
  std::FILE* file = nullptr;
  do {
    path = fmt::format("{}/frame-{}-{:06}.png", settings().capture_folder, getpid(), ++frames);
    file = std::fopen(path.c_str(), "wxe");
  } while (!file && errno == EEXIST);
  if (!file) throw std::system_error(errno, std::generic_category());
  const bool is_written = std::fwrite(png.data(), png.size(), 1, file) == 1;
  if (std::fclose(file) == 0 && is_written) return;
  const int error = errno;
  unlink(path.c_str());
  throw std::system_error(error, std::generic_category());
}

}  // namespace

void capture_frame(Recorder& recorder, const ImageBox& frame, bool keeps_alpha) noexcept {
  if (has_failed) return;
  try {
    try {
      save(encode(recorder, frame, keeps_alpha));
    } catch (const std::system_error& error) {
      if (has_failed.exchange(true)) return;
      log_message(fmt::format("cannot save frames in {}: {}", in_quotes(settings().capture_folder), error.what()));
    }
  } catch (const std::bad_alloc&) {
    if (!has_failed.exchange(true)) log_message("cannot save frames: out of memory");
  }
}

void capture_frame(Recorder& recorder, Image& whole, bool keeps_alpha) noexcept {
  capture_frame(recorder, {.image = &whole, .width = whole.shape().width, .height = whole.shape().height}, keeps_alpha);
}

}  // namespace tessera::render
