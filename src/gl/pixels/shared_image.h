#pragma once

// Images that the window system hands from one context to another, in any share group: the GL side of EGLImage.
#include <cstdint>
#include <memory>

namespace tessera::gl {

class Context;
struct StoredImage;

struct ImageSource {
  enum class Kind : uint8_t { texture_2d, texture_3d, cube_face, renderbuffer };

  Kind kind = Kind::texture_2d;
  uint32_t name = 0;
  uint32_t level = 0;
  uint32_t layer = 0;  // The face, or the slice of a 3D texture.
};

struct ExportedImage {
  enum class Fault : uint8_t { none, bad_object, bad_level, already_imported };

  std::shared_ptr<const StoredImage> image;  // One layer. Null after a fault.
  Fault fault = Fault::none;
  const char* reason = "";
};

// The object shares its texels with the result until it is redefined. The context need not be current.
ExportedImage export_image(Context& context, const ImageSource& source);

// Between these two calls, the glEGLImageTarget commands of every context accept `handle`.
void publish_image(const void* handle, std::shared_ptr<const StoredImage> image);
void withdraw_image(const void* handle);

// Raises GL_INVALID_VALUE and gives null unless `handle` is published.
std::shared_ptr<const StoredImage> find_published_image(Context& context, const void* handle);

}  // namespace tessera::gl
