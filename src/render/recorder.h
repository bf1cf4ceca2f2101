#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/ref.h"
#include "render/resource.h"

namespace tessera::ir {
struct Program;
}
namespace tessera::kernels {
struct SamplerState;
}

namespace tessera::render {

class Buffer;
class BufferStorage;
class Command;
class Device;
class Image;
struct BufferRange;
struct Clear;
struct ColorState;
struct DepthStencilState;
struct Dispatch;
struct Draw;
struct FeedbackTarget;
struct Framebuffer;
struct PatchState;
struct PrimitiveLog;
struct Query;
struct RasterState;
struct TextureView;
struct VertexAttribute;
struct Viewport;
enum class Counter : uint8_t;

// A linked program with the kernels that have been built for it. Make one for each successful link.
class Program : public RefCounted {
 public:
  static Ref<Program> create(Ref<const ir::Program> linked);

  virtual void set_name(std::string_view name) = 0;  // For the profile. Call it before the first draw.
};

enum class MapMode : uint8_t {
  read,
  write,           // Keeps the contents.
  discard_all,     // The whole buffer's contents may be lost.
  unsynchronized,  // The caller answers for conflicts with recorded work.
};

// Turns one context's calls into commands for its device. Used by one thread at a time. Inputs are valid; state stays
// as set; client memory is copied before a call returns. Any call may throw std::bad_alloc.
class Recorder {
 public:
  explicit Recorder(Ref<Device> device);
  ~Recorder();  // Flushes.

  Device& device() const;

  void set_framebuffer(const Framebuffer& framebuffer);
  void set_raster_state(const RasterState& state);
  void set_polygon_stipple(std::span<const uint32_t, 32> rows);  // From y = 0 up; bit 0 is x = 0.
  // Those past `index` act as viewport 0 until they are set again, so set them in order.
  void set_viewport(const Viewport& viewport, uint32_t index = 0);
  void set_patch_state(const PatchState& state);
  void set_depth_stencil_state(const DepthStencilState& state);
  void set_color_state(const ColorState& state);
  void set_vertex_attribute(uint32_t location, const VertexAttribute& attribute);
  // Draws and dispatches share the program and the slots below.
  void set_program(Ref<Program> program);
  // Uniform buffer 0. It is read at each draw that follows this call, up to and including the first that draws
  // anything, and again after a flush; so `values` stays alive while it is set. Call again when it has changed.
  void set_default_uniforms(std::span<const std::byte> values);
  void set_uniform_buffer(uint32_t slot, const BufferRange& range);  // From slot 1. Reads stay inside it.
  void set_texture(uint32_t slot, const TextureView& view, const kernels::SamplerState& sampler);
  void set_storage_buffer(uint32_t slot, const BufferRange& range);  // Atomic counters live in these too.
  void set_image(uint32_t slot, const TextureView& view);            // Of one level. An empty view is an invalid unit.
  void set_feedback_target(Ref<FeedbackTarget> target);              // Null for none.
  void set_primitive_log(Ref<PrimitiveLog> log);                     // Null for none.
  void set_query(Counter counter, Ref<Query> query);                 // Draws add to it. Null for none.

  // For the trace: what the program calls its framebuffer, and the debug groups that later work belongs to.
  void name_framebuffer(std::string_view name);
  void name_groups(std::string_view names);

  // Whether the program that is set would notice if several draws were merged into one.
  bool program_reads_primitive_ids() const;

  void draw(const Draw& draw);
  void dispatch(const Dispatch& dispatch);
  void clear(const Clear& clear);
  // Later shaders see all that earlier ones stored, and overwrite nothing that those have yet to read. Every other kind
  // of access is ordered without asking.
  void memory_barrier();
  // Later draws see all that earlier ones left in the framebuffer.
  void texture_barrier();
  // Stores current_time() once everything before it has run.
  void write_timestamp(Ref<Query> query);

  // The buffer's storage now, which stays valid whatever other threads do to the buffer.
  Ref<BufferStorage> hold_storage(const Buffer& buffer) const;
  // Gives the buffer new storage, holding `contents` or, if that is null, zeros. Ends any mapping.
  void allocate_buffer(Buffer& buffer, size_t size, const void* contents);
  void write_buffer(Buffer& buffer, size_t offset, std::span<const std::byte> bytes);
  void read_buffer(const Buffer& buffer, size_t offset, std::span<std::byte> bytes);
  void copy_buffer(Buffer& to, size_t to_offset, const Buffer& from, size_t from_offset, size_t size);
  // Repeats `pattern`, of at most 16 bytes, a whole number of times.
  void fill_buffer(Buffer& buffer, size_t offset, size_t size, std::span<const std::byte> pattern);
  // Returns the first byte of the range. Draws may use the buffer while it is mapped, and see what is written there.
  std::byte* map_buffer(Buffer& buffer, size_t offset, size_t size, MapMode mode);
  void unmap_buffer(Buffer& buffer);

  // The caller is letting go of `image`, so recorded draws may be all that keep its memory in use. Bounds their total.
  void note_dropped(const Image& image);

  // Records any other work, after every earlier draw that it conflicts with.
  void submit(std::unique_ptr<Command> command);

  // For the calling thread's own access to a resource: whether recorded work conflicts with it, and the wait until
  // none does. Only poll_idle, asked again and again, is sure to become true.
  bool is_busy(const Resource& resource, Access access) const;
  bool poll_idle(const Resource& resource, Access access);
  void wait_until_idle(const Resource& resource, Access access);

  // Submits everything recorded, and returns its serial: a fence, for Device::poll and Device::wait.
  Serial flush();
  void finish();

 private:
  class State;

  void replace_storage(Buffer& buffer, Ref<BufferStorage> storage);
  void note_rewrite(Buffer& buffer, const BufferStorage& storage, size_t offset, size_t size);

  std::unique_ptr<State> state_;
};

// Nanoseconds on the clock that timestamps use.
uint64_t current_time();

}  // namespace tessera::render
