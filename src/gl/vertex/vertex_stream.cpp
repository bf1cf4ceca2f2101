#include "gl/vertex/vertex_stream.h"

#include <algorithm>
#include <utility>

#include "base/arithmetic.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

constexpr size_t least_buffer_size = size_t{1} << 20;
constexpr size_t max_kept_bytes = size_t{32} << 20;

}  // namespace

VertexStream::Space VertexStream::allocate(render::Recorder& recorder, size_t size) {
  if (!current_ || used_ + size > current_->size()) start_buffer(recorder, size);
  const size_t offset = std::exchange(used_, round_up(used_ + size, MemoryBlock::alignment));
  return {*current_, offset, recorder.map_buffer(*current_, offset, size, render::MapMode::unsynchronized)};
}

void VertexStream::start_buffer(render::Recorder& recorder, size_t size) {
  size_t kept_bytes = 0;
  for (const Ref<render::Buffer>& buffer : buffers_) {
    kept_bytes += buffer->size();
    if (buffer->size() < size || recorder.is_busy(buffer->storage(), render::Access::write)) continue;
    current_ = buffer.get();
    used_ = 0;
    return;
  }
  // Past the limit, a buffer gets new storage instead. The recorder bounds how much of the old may wait for its draws.
  if (kept_bytes < max_kept_bytes) buffers_.push_back(make_ref<render::Buffer>());
  recorder.allocate_buffer(*buffers_.back(), std::max(size, least_buffer_size), nullptr);
  current_ = buffers_.back().get();
  used_ = 0;
}

}  // namespace tessera::gl
