#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tessera {

// Disposable files, found by a hash of what they were made from. Any number of threads and processes may share a
// folder. Nothing here fails: what is missing, damaged, somebody else's or impossible to write is just not in the
// cache.
class DiskCache {
 public:
  using Key = std::array<uint64_t, 2>;
  static Key key_of(std::initializer_list<std::span<const uint8_t>> parts);

  // The user's, as the settings have it. Empty if that is switched off, or has no place.
  static std::optional<DiskCache> of_user();

  DiskCache(std::string folder, uint64_t capacity) : folder_(std::move(folder)), capacity_(capacity) {}

  const std::string& folder() const { return folder_; }
  uint64_t capacity() const { return capacity_; }

  std::optional<std::vector<uint8_t>> load(const Key& key) const;
  // Makes room by removing what has gone unused for longest.
  void store(const Key& key, std::span<const uint8_t> contents) const;

  struct Usage {
    uint64_t files = 0;
    uint64_t bytes = 0;  // Of disk blocks.
  };
  Usage usage() const;
  void clear() const;

 private:
  // Keys fall into folders that each get a share of the capacity, so that making room looks at few files.
  static constexpr uint32_t shelf_count = 32;

  std::string shelf(uint32_t index) const;
  std::string shelf_of(const Key& key) const { return shelf(key[0] % shelf_count); }
  std::string path_of(const Key& key) const;

  std::string folder_;
  uint64_t capacity_;
};

}  // namespace tessera
