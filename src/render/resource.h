#pragma once

#include <atomic>
#include <cstdint>

#include "base/ref.h"

namespace tessera::render {

class Device;

// A command's place in its device's order. Zero comes before every command.
using Serial = uint64_t;

enum class Access : uint8_t { read, write };  // Writing includes reading.

// Something that recorded commands read or write. It remembers the last commands that do, so that the calling thread
// waits for no more than it must.
class Resource : public RefCounted {
 public:
  Resource();
  ~Resource() override;

  // Called as a command that writes the resource is recorded.
  virtual void note_write() {}

 private:
  friend class Device;

  std::atomic<Device*> device_{nullptr};  // Holds a reference.
  std::atomic<Serial> last_use_{0};
  std::atomic<Serial> last_write_{0};
};

struct ResourceUse {
  Ref<Resource> resource;
  Access access = Access::read;
};

}  // namespace tessera::render
