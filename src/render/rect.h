#pragma once

#include <cstdint>

namespace tessera::render {

// The pixels with left <= x < right and bottom <= y < top.
struct Rect {
  int32_t left = 0;
  int32_t bottom = 0;
  int32_t right = 0;
  int32_t top = 0;

  // A size that would reach past INT32_MAX is cut off there.
  static constexpr Rect sized(int32_t x, int32_t y, uint32_t width, uint32_t height) {
    const auto end = [](int64_t start, int64_t size) {
      return static_cast<int32_t>(start + size < INT32_MAX ? start + size : INT32_MAX);
    };
    return {x, y, end(x, width), end(y, height)};
  }
  static constexpr Rect everything() { return {0, 0, INT32_MAX, INT32_MAX}; }

  constexpr int32_t width() const { return right - left; }
  constexpr int32_t height() const { return top - bottom; }
  constexpr bool is_empty() const { return right <= left || top <= bottom; }
  constexpr bool contains(const Rect& other) const { return intersection(other) == other; }
  constexpr Rect intersection(const Rect& other) const {
    return {left > other.left ? left : other.left, bottom > other.bottom ? bottom : other.bottom,
            right < other.right ? right : other.right, top < other.top ? top : other.top};
  }
  bool operator==(const Rect&) const = default;
};

}  // namespace tessera::render
