#pragma once

#include <cstdint>

#include "gl/types.h"

namespace tessera::gl {

// A size as commands take it: the dimensions that a command lacks are 1, and a 1D array has its layers in `height`.
struct Extent {
  GLsizei width = 0;
  GLsizei height = 0;
  GLsizei depth = 0;

  bool is_empty() const { return width == 0 || height == 0 || depth == 0; }
  bool is_negative() const { return width < 0 || height < 0 || depth < 0; }
  bool operator==(const Extent&) const = default;
};

struct Box {
  GLint x = 0;
  GLint y = 0;
  GLint z = 0;
  Extent size;

  bool lies_within(const Box& whole) const {
    const auto fits = [](int64_t start, int64_t length, int64_t room) { return start >= 0 && start + length <= room; };
    return fits(int64_t{x} - whole.x, size.width, whole.size.width) &&
           fits(int64_t{y} - whole.y, size.height, whole.size.height) &&
           fits(int64_t{z} - whole.z, size.depth, whole.size.depth);
  }
};

// Where the application keeps pixels.
struct ClientMemory {
  ClientMemory(const void* start, int64_t capacity = INT64_MAX) : start(start), capacity(capacity) {}

  const void* start;  // An offset, if a pixel buffer is bound.
  int64_t capacity;   // The `bufSize` of the commands that have one. A pixel buffer has its own size instead.
};

// The last arguments of the commands that take or return pixels.
struct PixelArguments {
  GLenum format;
  GLenum type;
  ClientMemory data;
};

}  // namespace tessera::gl
