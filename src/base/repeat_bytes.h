#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

namespace tessera {

// Fills `bytes`, which holds `pattern` at least once, with copies of it.
inline void repeat_bytes(std::span<std::byte> bytes, std::span<const std::byte> pattern) {
  constexpr size_t cached_size = 16 << 10;
  std::ranges::copy(pattern, bytes.data());
  // What is done is the source for the rest. It doubles for as long as it fits the cache.
  for (size_t done = pattern.size(), source = done; done < bytes.size();
       source = source < cached_size ? done : source) {
    const size_t size = std::min(source, bytes.size() - done);
    std::memcpy(bytes.data() + done, bytes.data(), size);
    done += size;
  }
}

}  // namespace tessera
