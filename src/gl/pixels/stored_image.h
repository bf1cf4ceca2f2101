#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "gl/pixels/box.h"
#include "gl/pixels/internal_format.h"
#include "render/image.h"
#include "render/transfer.h"

namespace tessera::gl {

struct ClientPixels;

// What the application asked for when it defined a texture image or a renderbuffer.
struct ImageSpec {
  const InternalFormat* format = nullptr;  // Null until the image is defined.
  Extent size;                             // Without the border.
  uint32_t samples = 0;                    // Zero unless it is a multisample image.
  bool fixed_sample_locations = true;
  // The width of the border along each axis. Its texels have offsets -1 and `size`.
  Extent border;
  GLenum unsized_name = GL_NONE;     // In OpenGL ES: what the application asked for, if `format` was chosen for that.
  bool resolves_implicitly = false;  // A renderbuffer of EXT_multisampled_render_to_texture, which may be read.

  explicit operator bool() const { return format != nullptr; }
  GLenum reported_format() const { return unsized_name != GL_NONE ? unsized_name : format->reported_name(); }
  Box whole() const;
};

// The renderer's images behind one internal format: one for each aspect that the format has, all of one shape.
class ImageStorage {
 public:
  ImageStorage() = default;
  // Ignores the shape's own format. Throws std::bad_alloc.
  ImageStorage(const InternalFormat& format, render::ImageShape shape);
  explicit ImageStorage(render::Image& image) {
    images_[static_cast<size_t>(format_info(image.format()).aspect)] = &image;
  }

  render::Image* operator[](Aspect aspect) const { return images_[static_cast<size_t>(aspect)].get(); }
  explicit operator bool() const { return images_[0] || images_[1] || images_[2]; }
  bool operator==(const ImageStorage&) const = default;

  // Whether level `level` of this storage is what `format` and the first level of `shape` need.
  bool can_hold(uint32_t level, const InternalFormat& format, const render::ImageShape& shape) const;

 private:
  std::array<Ref<render::Image>, 3> images_;
};

// One level of a texture or of a cube face, or a renderbuffer, and where its texels are.
struct StoredImage : ImageSpec {
  ImageStorage storage;      // None for an empty image and for a proxy.
  uint32_t level = 0;        // In `storage`, which may begin at a later level than its texture does.
  uint32_t first_layer = 0;  // The cube face, or where a view begins.
  bool rows_are_layers = false;

  uint32_t height() const { return rows_are_layers ? 1 : size.height; }
  uint32_t layers() const { return rows_are_layers ? size.height : size.depth; }
  void keep_layer(uint32_t layer);  // Makes it a 2D image.
  Box texels() const { return {.size = size}; }
  render::ImageBox locate(Aspect aspect, const Box& box) const;

  // These move the aspects that both sides have, or the blocks of a compressed image. `box` lies inside the image.
  void write(render::Recorder& recorder, const Box& box, const ClientPixels& from) const;
  void read(render::Recorder& recorder, const Box& box, const ClientPixels& to) const;
  void read_aspect(render::Recorder& recorder, Aspect aspect, const Box& box, const ClientPixels& to,
                   bool clamps = false) const;
  // Packed depth and stencil in one pass, with the depth from this image. Returns false for pixels that need more.
  bool read_interleaved(render::Recorder& recorder, const Box& box, const ClientPixels& to,
                        const StoredImage& stencil) const;
  void write_blocks(render::Recorder& recorder, const Box& box, const render::Pixels& from) const;
  void read_blocks(render::Recorder& recorder, const Box& box, const render::Pixels& to) const;
};

// Whether an object has its storage in common with an EGL image. Redefining the object must then leave that alone.
enum class Sharing : uint8_t { none, exported, imported };

// The sample count that a request for `samples` gets: 0, 2, 4 or 8.
uint32_t supported_sample_count(uint32_t samples);

// The bytes of a compressed image, with its blocks tightly packed.
uint64_t compressed_size(const InternalFormat& format, const Extent& size);

}  // namespace tessera::gl
