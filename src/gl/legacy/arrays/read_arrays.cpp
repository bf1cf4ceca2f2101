// Reading vertex arrays on the calling thread: out of client memory for a draw, or one element at a time.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <span>

#include "base/arithmetic.h"
#include "base/scoped_value.h"
#include "gl/context.h"
#include "gl/debug/debug_state.h"
#include "gl/draw/prepare_draw.h"
#include "gl/draw/primitive_mode.h"
#include "gl/legacy/arrays/array_api.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/vertex/array_format.h"
#include "gl/vertex/decode_attribute.h"
#include "gl/vertex/vertex_state.h"
#include "gl/window_system.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// A buffer's bytes from an offset on, once recorded work has written them.
struct SettledBytes {
  SettledBytes() = default;
  SettledBytes(Context& context, const render::Buffer& buffer, size_t offset)
      : storage(context.recorder().hold_storage(buffer)),
        bytes(std::span(storage->data(), storage->size()).subspan(std::min(offset, storage->size()))) {
    context.recorder().wait_until_idle(*storage, render::Access::read);
  }

  Ref<render::BufferStorage> storage;
  std::span<const std::byte> bytes;
};

ValueType current_type_for(const VertexAttribute& attribute) {
  if (attribute.format.conversion != Conversion::integer) return ValueType::f32;
  return attribute.type == GL_UNSIGNED_INT ? ValueType::u32 : ValueType::i32;
}

void set_from_element(Context& context, const ArraySet& arrays, uint32_t location, uint32_t element) {
  const VertexAttribute& attribute = arrays.attribute_at(location);
  const VertexBinding& binding = arrays.bindings[attribute.binding];
  const size_t offset = size_t{binding.divisor == 0 ? element : 0} * binding.stride + attribute.relative_offset;
  const auto* data = reinterpret_cast<const std::byte*>(binding.offset + offset);
  SettledBytes settled;
  if (binding.buffer) {
    settled = {context, binding.buffer->storage(), binding.offset + offset};
    if (settled.bytes.size() < attribute.format.bytes()) return set_attribute(context, location, float_attribute(0));
    data = settled.bytes.data();
  } else if (!binding.is_client_memory) {
    return;
  }
  set_generic_attribute(context, location, std::bit_cast<AttributeVector>(decode_attribute(attribute.format, data)),
                        current_type_for(attribute));
}

void transfer_element(Context& context, uint32_t element) {
  const ArraySet& arrays = *context.state<VertexState>().array;
  // The position comes last, as it completes the vertex.
  const uint32_t others = arrays.enabled & ~(1u << legacy_attribute::position | 1u << legacy_attribute::position_array);
  for_each_bit(others, [&](uint32_t location) { set_from_element(context, arrays, location, element); });
  if (arrays.fed_locations() & 1) set_from_element(context, arrays, legacy_attribute::position, element);
}

// Calls `visit` with each index of an indexed draw, before the base vertex is added.
template <class Visit>
void for_each_index(Context& context, const render::Draw& draw, const Visit& visit) {
  std::span bytes(static_cast<const std::byte*>(draw.client_indices), size_t{draw.count} * draw.index_size);
  const SettledBytes settled =
      draw.index_buffer ? SettledBytes(context, *draw.index_buffer, draw.index_offset) : SettledBytes();
  if (draw.index_buffer) bytes = settled.bytes;
  const auto visit_all = [&]<class Index>(Index index) {
    const size_t count = std::min<size_t>(draw.count, bytes.size() / sizeof(Index));
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(&index, bytes.data() + i * sizeof(Index), sizeof(Index));
      visit(uint32_t{index});
    }
  };
  if (draw.index_size == 1) visit_all(uint8_t{});
  if (draw.index_size == 2) visit_all(uint16_t{});
  if (draw.index_size == 4) visit_all(uint32_t{});
}

void add_draw_to_list(Context& context, const render::Draw& draw) {
  if (draw.instance_count != 1 || draw.base_instance != 0) {
    return context.raise(GL_INVALID_OPERATION, "an instanced draw cannot be compiled into a display list");
  }
  const GLenum mode = primitive_mode_of(draw.topology).name;
  begin_primitive(context, mode);
  if (draw.index_size == 0) {
    for (uint32_t index = 0; index < draw.count; ++index) transfer_element(context, draw.first + index);
  } else {
    for_each_index(context, draw, [&](uint32_t index) {
      if (!draw.restarts || index != draw.restart_index) return transfer_element(context, index + draw.base_vertex);
      end_primitive(context);
      begin_primitive(context, mode);
    });
  }
  end_primitive(context);
}

// Both ends are included. Empty if `first` is past `last`.
struct ElementRange {
  int64_t first;
  int64_t last;
};

ElementRange vertex_range(Context& context, const render::Draw& draw) {
  if (draw.index_size == 0) return {draw.first, int64_t{draw.first} + draw.count - 1};
  uint32_t least = UINT32_MAX;
  uint32_t most = 0;
  const auto include = [&](uint32_t index) {
    least = std::min(least, index);
    most = std::max(most, index);
  };
  if (draw.restarts) {
    for_each_index(context, draw, [&](uint32_t index) {
      if (index != draw.restart_index) include(index);
    });
  } else {
    for_each_index(context, draw, include);
  }
  return {std::max<int64_t>(int64_t{least} + draw.base_vertex, 0), int64_t{most} + draw.base_vertex};
}

// The bytes of one array in client memory that a draw reads.
struct ClientArray {
  uint32_t location;
  uint32_t first_element;
  uintptr_t start;
  uintptr_t end;
  size_t offset;  // Of the copy, within the draw's space in the stream.
};

ClientArray locate_client_array(const ArraySet& arrays, uint32_t location, const render::Draw& draw,
                                ElementRange elements) {
  const VertexAttribute& attribute = arrays.attribute_at(location);
  const VertexBinding& binding = arrays.bindings[attribute.binding];
  if (binding.divisor != 0) {
    elements = {draw.base_instance, int64_t{draw.base_instance} + (draw.instance_count - 1) / binding.divisor};
  }
  const uintptr_t base = binding.offset + attribute.relative_offset;
  return {location, static_cast<uint32_t>(elements.first), base + elements.first * binding.stride,
          base + elements.last * binding.stride + attribute.format.bytes(), 0};
}

// Lays the copies out, and returns their total size. Interleaved arrays overlap, and share one copy.
size_t lay_out(std::span<ClientArray> copies) {
  std::ranges::sort(copies, {}, &ClientArray::start);
  size_t size = 0;
  uintptr_t end = 0;
  for (ClientArray& copy : copies) {
    if (copy.start >= end) {
      size = round_up(size, sizeof(AttributeValue));
      end = copy.start;
    }
    copy.offset = size - (end - copy.start);
    size += std::max(copy.end, end) - end;
    end = std::max(copy.end, end);
    if (size > render::max_storage_size) throw std::bad_alloc();
  }
  return size;
}

// False if the draw has no vertices.
bool stream_client_arrays(Context& context, const ArraySet& arrays, uint32_t locations, const render::Draw& draw) {
  const ElementRange vertices = vertex_range(context, draw);
  if (vertices.first > vertices.last) return false;
  std::array<ClientArray, attribute_location_count> room;
  size_t count = 0;
  for_each_bit(locations,
               [&](uint32_t location) { room[count++] = locate_client_array(arrays, location, draw, vertices); });
  const std::span copies(room.data(), count);

  const VertexStream::Space space = context.state<VertexState>().stream.allocate(context.recorder(), lay_out(copies));
  uintptr_t copied_to = 0;
  for (const ClientArray& copy : copies) {
    if (const uintptr_t from = std::max(copy.start, copied_to); from < copy.end) {
      std::memcpy(space.data + copy.offset + (from - copy.start), reinterpret_cast<const void*>(from), copy.end - from);
      copied_to = copy.end;
    }
    const VertexAttribute& attribute = arrays.attribute_at(copy.location);
    const VertexBinding& binding = arrays.bindings[attribute.binding];
    context.recorder().set_vertex_attribute(copy.location, {.buffer = &space.buffer,
                                                            .offset = space.offset + copy.offset,
                                                            .stride = binding.stride,
                                                            .divisor = binding.divisor,
                                                            .first_element = copy.first_element,
                                                            .format = attribute.format});
  }
  return true;
}

}  // namespace

void array_element(Context& context, GLint element) {
  if (element < 0) return context.raise(GL_INVALID_VALUE, "i is {}, but must not be negative", element);
  const VertexState& state = context.state<VertexState>();
  if (!state.primitive_restart || state.restart_index != static_cast<GLuint>(element))
    return transfer_element(context, element);
  // Through the entry point, which knows how to add itself to a list.
  const ScopedValue held(context.state<DebugState>().for_callback.is_held, true);
  reinterpret_cast<void (*)()>(get_proc_address("glPrimitiveRestartNV"))();
}

void draw_legacy_arrays(Context& context, const render::Draw& draw) {
  if (context.mode().compiles_list) return add_draw_to_list(context, draw);
  const ArraySet& arrays = *context.state<VertexState>().array;
  uint32_t in_client_memory = 0;
  for_each_bit(used_locations(context) & arrays.fed_locations(), [&](uint32_t location) {
    in_client_memory |= uint32_t{arrays.bindings[arrays.attribute_at(location).binding].is_client_memory} << location;
  });
  if (in_client_memory == 0 || stream_client_arrays(context, arrays, in_client_memory, draw))
    context.recorder().draw(draw);
}

}  // namespace tessera::gl
