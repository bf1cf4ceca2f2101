#pragma once

#include <array>
#include <optional>

#include "gl/pixels/stored_image.h"

namespace tessera::gl {

class Framebuffer;
struct ClientFormat;

// The buffers of the read framebuffer that a command takes pixels from (GL 4.6 core, 18.2). It keeps their storage
// alive, since glCopyTexImage may redefine the very image that it reads. Pixels outside the buffers are left alone.
class ReadSource {
 public:
  // These raise an error if the framebuffer cannot supply such pixels.
  static std::optional<ReadSource> for_read(Context& context, const ClientFormat& format);
  static std::optional<ReadSource> for_copy(Context& context, const InternalFormat& format);
  // For a command whose format depends on that of the colour buffer.
  static std::optional<ReadSource> for_any_color(Context& context);

  const InternalFormat& format(Aspect aspect) const { return *image_of(aspect).format; }

  void read(Context& context, const Box& area, const ClientPixels& to) const;
  // Fills `box`, of depth 1, from the pixels that start at (x, y).
  void copy(Context& context, GLint x, GLint y, const StoredImage& to, const Box& box) const;

 private:
  const StoredImage& image_of(Aspect aspect) const { return images_[static_cast<size_t>(aspect)]; }

  template <class WantedFormat>
  static std::optional<ReadSource> find(Context& context, const WantedFormat& wanted);
  bool take_image(Context& context, const Framebuffer& framebuffer, Aspect aspect);
  bool check_read(Context& context, const ClientFormat& wanted) const;
  bool check_copy(Context& context, const InternalFormat& wanted) const;
  bool check_integer_match(Context& context, GLenum wanted, bool wants_integers) const;
  bool read_depth_with_stencil(Context& context, const Box& box, const ClientPixels& to) const;

  // By aspect, each a single layer. Those that the command does not want are undefined.
  std::array<StoredImage, 3> images_;
};

}  // namespace tessera::gl
