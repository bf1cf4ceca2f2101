#pragma once

#include <cstddef>
#include <vector>

#include "base/ref.h"
#include "render/buffer.h"

namespace tessera::render {
class Recorder;
}

namespace tessera::gl {

// Room in buffers for vertices that come from the application's memory and are drawn once.
class VertexStream {
 public:
  struct Space {
    render::Buffer& buffer;
    size_t offset;
    std::byte* data;
  };

  // Record the draws that read this space before asking for more.
  Space allocate(render::Recorder& recorder, size_t size);

 private:
  void start_buffer(render::Recorder& recorder, size_t size);

  // Each is used again once its draws have run, which spares the page faults of fresh memory.
  std::vector<Ref<render::Buffer>> buffers_;
  render::Buffer* current_ = nullptr;
  size_t used_ = 0;
};

}  // namespace tessera::gl
