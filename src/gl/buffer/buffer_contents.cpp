// The storage of buffers: making it, reading, writing and mapping it.
#include <array>
#include <cstdlib>
#include <optional>
#include <span>

#include "gl/buffer/buffer_api.h"
#include "gl/buffer/buffer_checks.h"
#include "gl/buffer/buffer_state.h"
#include "gl/buffer/lookup.h"
#include "gl/checks.h"
#include "gl/names.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/internal_format.h"
#include "render/recorder.h"
#include "render/transfer.h"

namespace tessera::gl {
namespace {

constexpr GLbitfield read_write_bits = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
// A mapping may have only those of these that the storage has.
constexpr GLbitfield permission_bits = read_write_bits | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
constexpr GLbitfield write_only_bits =
    GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT;

bool check_range(Context& context, GLintptr offset, GLsizeiptr size, size_t available) {
  if (!check_not_negative(context, "offset", offset) || !check_not_negative(context, "size", size)) return false;
  return static_cast<size_t>(offset) + size <= available ||
         context.reject(GL_INVALID_VALUE, "{} bytes at offset {} reach past the end, at {}", size, offset, available);
}

// Whether a command may read or write this part of a buffer (GL 4.6 core, 6.3.2).
bool check_accessible(Context& context, const Buffer& buffer, GLintptr offset, GLsizeiptr size) {
  return check_range(context, offset, size, buffer.size()) && check_unmapped(context, buffer);
}

// Some commands may use the part of a mapped buffer that lies outside the mapping.
bool check_outside_mapping(Context& context, const Buffer& buffer, GLintptr offset, GLsizeiptr size) {
  if (!check_range(context, offset, size, buffer.size())) return false;
  const BufferMapping& mapping = buffer.mapping;
  const auto start = static_cast<size_t>(offset);
  const bool overlaps = start < mapping.offset + mapping.length && mapping.offset < start + size;
  return !(buffer.is_mapped_exclusively() && overlaps) ||
         context.reject(GL_INVALID_OPERATION, "part of the range of buffer {} is mapped", buffer.name());
}

const TexelLayout& element_layout(const InternalFormat& format) {
  return format_info(buffer_texel_format(format.format)).layout;
}

// The bytes of one element of `internal`, converted from a pixel of the application's.
using Element = std::array<std::byte, 16>;
std::optional<Element> convert_element(Context& context, const InternalFormat& internal, GLenum format, GLenum type,
                                       const void* value) {
  // Unlike other commands, these call a bad format or type a bad value (GL 4.6 core, 6.2.1).
  if (!names_color_pixels(context, format, type)) {
    context.raise(GL_INVALID_VALUE, "format {} and type {} do not describe a colour", EnumName{format}, EnumName{type});
    return std::nullopt;
  }
  if (is_integer_pixel_format(context, format) != internal.is_integer_color()) {
    context.raise(GL_INVALID_OPERATION, "of {} and {}, only one is an integer format", EnumName{format},
                  EnumName{internal.name});
    return std::nullopt;
  }
  const std::optional<ClientFormat> client = parse_client_format(context, format, type);
  if (!client) return std::nullopt;
  Element element{};
  if (!value) return element;
  render::convert_pixels(
      context.recorder(), {.start = reinterpret_cast<uintptr_t>(element.data()), .layout = element_layout(internal)},
      {.start = reinterpret_cast<uintptr_t>(value), .layout = client->layout(Aspect::color)}, {1, 1, 1}, Aspect::color);
  return element;
}

bool check_mutable(Context& context, const Buffer& buffer) {
  return !buffer.immutable || context.reject(GL_INVALID_OPERATION, "buffer {} has immutable storage", buffer.name());
}

void allocate(Context& context, Buffer& buffer, size_t size, const void* data) {
  end_mapping(context, buffer);
  if (size != buffer.size()) context.mark_dirty(Dirty::uniform_buffers | Dirty::shader_buffers | Dirty::textures);
  context.recorder().allocate_buffer(buffer.storage(), size, data);
}

bool check_storage_flags(Context& context, GLbitfield flags) {
  if (flags & ~(permission_bits | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT)) {
    return context.reject(GL_INVALID_VALUE, "flags {:#x} has unknown bits", flags);
  }
  if ((flags & GL_MAP_PERSISTENT_BIT) && !(flags & read_write_bits)) {
    return context.reject(GL_INVALID_VALUE,
                          "in flags, GL_MAP_PERSISTENT_BIT needs GL_MAP_READ_BIT or GL_MAP_WRITE_BIT");
  }
  if ((flags & GL_MAP_COHERENT_BIT) && !(flags & GL_MAP_PERSISTENT_BIT)) {
    return context.reject(GL_INVALID_VALUE, "in flags, GL_MAP_COHERENT_BIT needs GL_MAP_PERSISTENT_BIT");
  }
  return true;
}

bool check_map_access(Context& context, GLbitfield access) {
  if (access & ~(permission_bits | write_only_bits | GL_MAP_FLUSH_EXPLICIT_BIT)) {
    return context.reject(GL_INVALID_VALUE, "access {:#x} has unknown bits", access);
  }
  if (!(access & read_write_bits)) {
    return context.reject(GL_INVALID_OPERATION, "access needs GL_MAP_READ_BIT or GL_MAP_WRITE_BIT");
  }
  if ((access & GL_MAP_READ_BIT) && (access & write_only_bits)) {
    return context.reject(GL_INVALID_OPERATION, "access with GL_MAP_READ_BIT cannot invalidate or be unsynchronized");
  }
  if ((access & GL_MAP_FLUSH_EXPLICIT_BIT) && !(access & GL_MAP_WRITE_BIT)) {
    return context.reject(GL_INVALID_OPERATION, "in access, GL_MAP_FLUSH_EXPLICIT_BIT needs GL_MAP_WRITE_BIT");
  }
  return true;
}

render::MapMode map_mode(GLbitfield access, bool is_whole_buffer) {
  // Even with GL_MAP_UNSYNCHRONIZED_BIT, invalidating is how programs orphan the contents that earlier draws read.
  if ((access & GL_MAP_INVALIDATE_BUFFER_BIT) || (is_whole_buffer && (access & GL_MAP_INVALIDATE_RANGE_BIT))) {
    return render::MapMode::discard_all;
  }
  if (access & GL_MAP_UNSYNCHRONIZED_BIT) return render::MapMode::unsynchronized;
  return access & GL_MAP_WRITE_BIT ? render::MapMode::write : render::MapMode::read;
}

void* map(Context& context, Buffer& buffer, size_t offset, size_t length, GLbitfield access) {
  if (length == 0) {
    context.raise(GL_INVALID_OPERATION, "the range to map is empty");
  } else if (buffer.is_mapped()) {
    context.raise(GL_INVALID_OPERATION, "buffer {} is already mapped", buffer.name());
  } else if (const GLbitfield missing = access & permission_bits & ~buffer.storage_flags) {
    context.raise(GL_INVALID_OPERATION, "the storage flags of buffer {} lack the access bits {:#x}", buffer.name(),
                  missing);
  } else {
    const render::MapMode mode = map_mode(access, length == buffer.size());
    buffer.mapping = {context.recorder().map_buffer(buffer.storage(), offset, length, mode), offset, length, access};
    return buffer.mapping.pointer;
  }
  return nullptr;
}

Found<Buffer> checked_mapped_buffer(Context& context, BufferName name) {
  Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer || buffer->is_mapped()) return buffer;
  context.raise(GL_INVALID_OPERATION, "buffer {} is not mapped", buffer->name());
  return nullptr;
}

GLenum access_enum(GLbitfield access) {
  switch (access & read_write_bits) {
    case GL_MAP_READ_BIT: return GL_READ_ONLY;
    case GL_MAP_WRITE_BIT: return GL_WRITE_ONLY;
    default: return GL_READ_WRITE;
  }
}

}  // namespace

void end_mapping(Context& context, Buffer& buffer) {
  if (!buffer.is_mapped()) return;
  context.recorder().unmap_buffer(buffer.storage());
  buffer.mapping = {};
}

void buffer_data(Context& context, BufferName name, GLsizeiptr size, const void* data, GLenum usage) {
  const Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer || !check_not_negative(context, "size", size)) return;
  if (!check_enum(context, "usage", usage,
                  {GL_STREAM_DRAW, GL_STREAM_READ, GL_STREAM_COPY, GL_STATIC_DRAW, GL_STATIC_READ, GL_STATIC_COPY,
                   GL_DYNAMIC_DRAW, GL_DYNAMIC_READ, GL_DYNAMIC_COPY})) {
    return;
  }
  if (!check_mutable(context, *buffer)) return;
  allocate(context, *buffer, size, data);
  buffer->usage = usage;
  buffer->storage_flags = read_write_bits | GL_DYNAMIC_STORAGE_BIT;
}

void buffer_storage(Context& context, BufferName name, GLsizeiptr size, const void* data, GLbitfield flags) {
  const Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer) return;
  if (size <= 0) return context.raise(GL_INVALID_VALUE, "size is {}, but must be positive", size);
  if (!check_storage_flags(context, flags) || !check_mutable(context, *buffer)) return;
  allocate(context, *buffer, size, data);
  buffer->usage = GL_DYNAMIC_DRAW;
  buffer->storage_flags = flags;
  buffer->immutable = true;
}

void buffer_sub_data(Context& context, BufferName name, GLintptr offset, GLsizeiptr size, const void* data) {
  const Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer || !check_outside_mapping(context, *buffer, offset, size)) return;
  if (buffer->immutable && !(buffer->storage_flags & GL_DYNAMIC_STORAGE_BIT)) {
    return context.raise(GL_INVALID_OPERATION, "the storage of buffer {} lacks GL_DYNAMIC_STORAGE_BIT", buffer->name());
  }
  if (data && size > 0)
    context.recorder().write_buffer(buffer->storage(), offset, std::span(static_cast<const std::byte*>(data), size));
}

void get_buffer_sub_data(Context& context, BufferName name, GLintptr offset, GLsizeiptr size, void* data) {
  const Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer || !check_accessible(context, *buffer, offset, size)) return;
  if (data && size > 0)
    context.recorder().read_buffer(buffer->storage(), offset, std::span(static_cast<std::byte*>(data), size));
}

void copy_buffer_sub_data(Context& context, BufferName read_name, BufferName write_name, GLintptr read_offset,
                          GLintptr write_offset, GLsizeiptr size) {
  const Found<Buffer> from = checked_buffer(context, read_name);
  const Found<Buffer> to = from ? checked_buffer(context, write_name) : nullptr;
  if (!to || !check_accessible(context, *from, read_offset, size) ||
      !check_accessible(context, *to, write_offset, size))
    return;
  if (from.get() == to.get() && std::abs(read_offset - write_offset) < size) {
    return context.raise(GL_INVALID_VALUE, "the ranges at offsets {} and {} of one buffer overlap", read_offset,
                         write_offset);
  }
  if (size > 0) context.recorder().copy_buffer(to->storage(), write_offset, from->storage(), read_offset, size);
}

void clear_buffer_contents(Context& context, BufferName name, GLenum internal_format, GLintptr offset,
                           const GLsizeiptr* size, GLenum format, GLenum type, const void* value) {
  const Found<Buffer> buffer = checked_buffer(context, name, GL_INVALID_VALUE);
  if (!buffer) return;
  const InternalFormat* internal = find_internal_format(context.api(), internal_format, InternalFormat::buffer_texture);
  if (!internal) {
    return context.raise(GL_INVALID_ENUM, "internalformat {} is not a format of buffer textures",
                         EnumName{internal_format});
  }
  const GLsizeiptr length = size ? *size : static_cast<GLsizeiptr>(buffer->size());
  const GLsizeiptr element_size = element_layout(*internal).bytes;
  if (!check_outside_mapping(context, *buffer, offset, length)) return;
  if (offset % element_size != 0 || length % element_size != 0) {
    return context.raise(GL_INVALID_VALUE, "offset {} and size {} must be multiples of the element size, {}", offset,
                         length, element_size);
  }
  if (const std::optional<Element> element = convert_element(context, *internal, format, type, value);
      element && length > 0) {
    context.recorder().fill_buffer(buffer->storage(), offset, length, std::span(*element).first(element_size));
  }
}

// With no `length`, the whole buffer. Invalidation only permits a driver to lose the contents, and we keep them.
void invalidate_buffer(Context& context, GLuint name, GLintptr offset, const GLsizeiptr* length) {
  const Ref<Buffer> buffer = checked_object<Buffer>(context, name, GL_INVALID_VALUE);
  if (buffer)
    check_outside_mapping(context, *buffer, offset, length ? *length : static_cast<GLsizeiptr>(buffer->size()));
}

void* map_buffer(Context& context, BufferName name, GLenum access) {
  if (!(context.is_es() ? check_enum(context, "access", access, {GL_WRITE_ONLY})
                        : check_enum(context, "access", access, {GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE})))
    return nullptr;
  const Found<Buffer> buffer = checked_buffer(context, name);
  const GLbitfield bits =
      (access != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) | (access != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
  return buffer ? map(context, *buffer, 0, buffer->size(), bits) : nullptr;
}

void* map_buffer_range(Context& context, BufferName name, GLintptr offset, GLsizeiptr length, GLbitfield access) {
  const Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer || !check_range(context, offset, length, buffer->size()) || !check_map_access(context, access))
    return nullptr;
  return map(context, *buffer, offset, length, access);
}

// The application writes straight into the storage, so there is nothing to do but check.
void flush_mapped_buffer_range(Context& context, BufferName name, GLintptr offset, GLsizeiptr length) {
  const Found<Buffer> buffer = checked_mapped_buffer(context, name);
  if (!buffer) return;
  if (!(buffer->mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT)) {
    return context.raise(GL_INVALID_OPERATION, "buffer {} was mapped without GL_MAP_FLUSH_EXPLICIT_BIT",
                         buffer->name());
  }
  check_range(context, offset, length, buffer->mapping.length);
}

GLboolean unmap_buffer(Context& context, BufferName name) {
  const Found<Buffer> buffer = checked_mapped_buffer(context, name);
  if (buffer) end_mapping(context, *buffer);
  return buffer.get() != nullptr;
}

void get_buffer_parameter(Context& context, BufferName name, GLenum parameter, OutputValues out) {
  const Found<Buffer> buffer = checked_buffer(context, name);
  if (!buffer) return;
  switch (context.admits(parameter) ? parameter : GL_NONE) {
    case GL_BUFFER_SIZE: return out.put(buffer->size());
    case GL_BUFFER_USAGE: return out.put(buffer->usage);
    case GL_BUFFER_IMMUTABLE_STORAGE: return out.put(buffer->immutable);
    case GL_BUFFER_STORAGE_FLAGS: return out.put(buffer->storage_flags);
    case GL_BUFFER_MAPPED: return out.put(buffer->is_mapped());
    case GL_BUFFER_ACCESS: return out.put(context.is_es() ? GL_WRITE_ONLY : access_enum(buffer->mapping.access));
    case GL_BUFFER_ACCESS_FLAGS: return out.put(buffer->mapping.access);
    case GL_BUFFER_MAP_OFFSET: return out.put(buffer->mapping.offset);
    case GL_BUFFER_MAP_LENGTH: return out.put(buffer->mapping.length);
    default: context.raise(GL_INVALID_ENUM, "pname {} is not a parameter of buffers", EnumName{parameter});
  }
}

void get_buffer_pointerv(Context& context, BufferName name, GLenum parameter, void** pointer) {
  if (!check_enum(context, "pname", parameter, {GL_BUFFER_MAP_POINTER})) return;
  if (const Found<Buffer> buffer = checked_buffer(context, name); buffer && pointer) *pointer = buffer->mapping.pointer;
}

}  // namespace tessera::gl
