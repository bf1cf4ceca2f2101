#include "base/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/folders.h"
#include "base/settings.h"

namespace tessera {
namespace {

class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int descriptor() const { return descriptor_; }
  bool read_all(void* bytes, size_t size) const { return read(descriptor_, bytes, size) == static_cast<ssize_t>(size); }
  bool write_all(const void* bytes, size_t size) const {
    return write(descriptor_, bytes, size) == static_cast<ssize_t>(size);
  }

 private:
  int descriptor_;
};

// A file is this, and then the contents. It covers the key, so a file under another's name is refused too.
DiskCache::Key checksum_of(const DiskCache::Key& key, std::span<const uint8_t> contents) {
  return DiskCache::key_of({{reinterpret_cast<const uint8_t*>(key.data()), sizeof key}, contents});
}

// The contents may be run as code, so nobody else may have had a hand in them.
bool is_private_file(const struct stat& status) {
  return S_ISREG(status.st_mode) && status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

struct Entry {
  std::string path;
  uint64_t bytes;
  std::pair<time_t, long> last_use;
};

// Half-written files that a dying process left behind count too, and leave like the others.
std::vector<Entry> entries_in(const std::string& shelf) {
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(shelf.c_str()), &closedir);
  while (const dirent* file = folder ? readdir(folder.get()) : nullptr) {
    struct stat status{};
    if (fstatat(dirfd(folder.get()), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 || S_ISDIR(status.st_mode))
      continue;
    entries.push_back({fmt::format("{}/{}", shelf, file->d_name),
                       static_cast<uint64_t>(std::max(status.st_size, status.st_blocks * 512)),
                       {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
  }
  return entries;
}

void trim(const std::string& shelf, uint64_t capacity) {
  std::vector<Entry> entries = entries_in(shelf);
  std::ranges::sort(entries, std::ranges::greater{}, &Entry::last_use);
  uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > capacity || capacity == 0) unlink(entry.path.c_str());
  }
}

}  // namespace

DiskCache::Key DiskCache::key_of(std::initializer_list<std::span<const uint8_t>> parts) {
  XXH3_state_t state;
  XXH3_128bits_reset(&state);
  for (const std::span<const uint8_t> part : parts) XXH3_128bits_update(&state, part.data(), part.size());
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return {hash.low64, hash.high64};
}

std::optional<DiskCache> DiskCache::of_user() {
  if (!settings().cache_folder || settings().cache_megabytes == 0) return std::nullopt;
  return DiskCache(settings().cache_folder, uint64_t{settings().cache_megabytes} << 20);
}

std::string DiskCache::shelf(uint32_t index) const { return fmt::format("{}/{:02x}", folder_, index); }
std::string DiskCache::path_of(const Key& key) const {
  return fmt::format("{}/{:016x}{:016x}", shelf_of(key), key[0], key[1]);
}

std::optional<std::vector<uint8_t>> DiskCache::load(const Key& key) const {
  const OpenFile file(open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (file.descriptor() < 0 || fstat(file.descriptor(), &status) != 0 || !is_private_file(status)) return std::nullopt;
  const auto size = static_cast<uint64_t>(status.st_size);
  Key checksum{};
  if (size < sizeof checksum || size > capacity_ / shelf_count) return std::nullopt;
  std::vector<uint8_t> contents(size - sizeof checksum);
  if (!file.read_all(&checksum, sizeof checksum) || !file.read_all(contents.data(), contents.size()) ||
      checksum != checksum_of(key, contents)) {
    return std::nullopt;
  }
  futimens(file.descriptor(), nullptr);
  return contents;
}

void DiskCache::store(const Key& key, std::span<const uint8_t> contents) const {
  if (sizeof key + contents.size() > capacity_ / shelf_count) return;
  make_folders(shelf_of(key), S_IRWXU);
  const std::string path = path_of(key);
  std::string draft = path + ".XXXXXX";
  const OpenFile file(mkostemp(draft.data(), O_CLOEXEC));
  if (file.descriptor() < 0) return;
  const Key checksum = checksum_of(key, contents);
  const bool is_whole = file.write_all(&checksum, sizeof checksum) && file.write_all(contents.data(), contents.size());
  if (!is_whole || rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
  trim(shelf_of(key), capacity_ / shelf_count);
}

DiskCache::Usage DiskCache::usage() const {
  Usage usage;
  for (uint32_t index = 0; index < shelf_count; ++index) {
    for (const Entry& entry : entries_in(shelf(index))) usage = {usage.files + 1, usage.bytes + entry.bytes};
  }
  return usage;
}

void DiskCache::clear() const {
  for (uint32_t index = 0; index < shelf_count; ++index) {
    trim(shelf(index), 0);
    rmdir(shelf(index).c_str());
  }
  rmdir(folder_.c_str());
}

}  // namespace tessera
