#include "base/trace_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/text.h"

namespace tessera::trace {
namespace {

constexpr std::string_view opening = R"([{"name":"tessera_trace","ph":"M","pid":0,"tid":0,"args":{}})";
constexpr std::string_view closing = "\n]\n";
constexpr off_t longest_event = 1 << 20;

// Opened for each write: a descriptor that was kept would share its lock with forked children, and the host might close
// it and give its number to a file of its own.
class LockedFile {
 public:
  explicit LockedFile(const char* path) : descriptor_(open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666)) {
    while (is_open() && flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
  }
  ~LockedFile() {
    if (is_open()) close(descriptor_);
  }
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;

  bool is_open() const { return descriptor_ >= 0; }

  // Empty for a pipe or a device.
  std::optional<off_t> size() const {
    struct stat status{};
    return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? std::optional(status.st_size) : std::nullopt;
  }

  std::string read(off_t offset, size_t size) const {
    std::string text(size, '\0');
    text.resize(std::max<ssize_t>(pread(descriptor_, text.data(), size, offset), 0));
    return text;
  }

  bool write(off_t offset, std::string_view text) const {
    for (ssize_t written = 0; !text.empty(); text.remove_prefix(written), offset += written) {
      written = pwrite(descriptor_, text.data(), text.size(), offset);
      if (written <= 0) return false;
    }
    return true;
  }

  // Drops all from `offset` on, and closes the array there.
  bool end_at(off_t offset) const {
    return write(offset, closing) && ftruncate(descriptor_, offset + std::ssize(closing)) == 0;
  }

 private:
  int descriptor_;
};

// Mends the file if a process was killed in the middle of a write.
std::optional<off_t> end_of_events(const LockedFile& file, off_t size) {
  const off_t end = size - std::ssize(closing);
  if (file.read(end, closing.size()) == closing) return end;
  const off_t start = std::max<off_t>(std::ssize(opening), size - longest_event);
  const size_t last_separator = file.read(start, size - start).rfind(event_separator);
  const off_t whole = start + static_cast<off_t>(last_separator == std::string::npos ? 0 : last_separator);
  return file.end_at(whole) ? std::optional(whole) : std::nullopt;
}

// Returns the cause of a failure, or null.
const char* update(const char* path, std::string_view events, bool drops_earlier) {
  const LockedFile file(path);
  if (!file.is_open()) return std::strerror(errno);
  const std::optional<off_t> size = file.size();
  if (!size) return "it is not a regular file";
  if (*size != 0 && file.read(0, opening.size()) != opening) return "the file exists, and is not a trace of Tessera's";

  const bool starts = *size == 0 || drops_earlier;
  if (starts && !(file.write(0, opening) && file.end_at(std::ssize(opening)))) return std::strerror(errno);
  const std::optional<off_t> end = starts ? std::ssize(opening) : end_of_events(file, *size);
  if (end && file.write(*end, std::string(events).append(closing))) return nullptr;
  const int error = errno;
  if (end) file.end_at(*end);  // On a full disk, the earlier events are still of use.
  return std::strerror(error);
}

std::optional<std::string> explain(const char* path, const char* failure) {
  if (!failure) return std::nullopt;
  return fmt::format("cannot write the trace {}: {}", in_quotes(path), failure);
}

}  // namespace

std::optional<std::string> append_events(const char* path, std::string_view events) {
  return explain(path, update(path, events, /*drops_earlier=*/false));
}

std::optional<std::string> start_afresh(const char* path) {
  return explain(path, update(path, "", /*drops_earlier=*/true));
}

}  // namespace tessera::trace
