// The commands that give a texture the storage of another texture, of an EGL image or of a buffer.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "gl/checks.h"
#include "gl/names.h"
#include "gl/pixels/format_classes.h"
#include "gl/pixels/shared_image.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

// GL 4.6 core, table 8.21.
bool can_view(TextureTarget original, TextureTarget view) {
  using enum TextureTarget;
  const TargetInfo& from = target_info(original);
  const TargetInfo& to = target_info(view);
  if (view == buffer || view == external) return false;
  if (from.texel_dimensions != to.texel_dimensions || from.has_mipmaps != to.has_mipmaps ||
      from.is_multisample != to.is_multisample) {
    return false;
  }
  return !(original == texture_2d && to.has_cube_faces());
}

bool check_view_layers(Context& context, const TargetInfo& target, const Extent& size, GLuint asked, GLuint layers) {
  const bool is_valid = target.is_cube_map()      ? layers == cube_faces
                        : target.has_cube_faces() ? layers % cube_faces == 0
                                                  : target.is_array() || asked == 1;
  if (!is_valid) {
    return context.reject(GL_INVALID_VALUE, "numlayers is {}, which leaves a number of layers that a {} cannot have",
                          asked, EnumName{target.name});
  }
  return !target.has_cube_faces() || size.width == size.height ||
         context.reject(GL_INVALID_OPERATION, "the original is {}x{}, but cube faces must be square", size.width,
                        size.height);
}

// Cuts the range down to what the original has.
bool clamp_view_range(Context& context, const Texture& original, const TargetInfo& target, ViewRange& range) {
  const ViewRange whole = original.view_range();
  if (range.first_level >= whole.levels || range.first_layer >= whole.layers) {
    return context.reject(GL_INVALID_VALUE,
                          "minlevel is {} and minlayer is {}, but the original has {} levels and {} layers",
                          range.first_level, range.first_layer, whole.levels, whole.layers);
  }
  const GLuint asked = range.layers;
  range.levels = std::min(range.levels, whole.levels - range.first_level);
  range.layers = std::min(range.layers, whole.layers - range.first_layer);
  if (!check_view_layers(context, target, original.spec(0, range.first_level).size, asked, range.layers)) return false;
  return (range.levels != 0 && range.layers != 0) ||
         context.reject(GL_INVALID_VALUE, "numlevels and numlayers must be at least 1");
}

void import_image(Context& context, const TextureChoice& choice, const void* handle, bool is_immutable) {
  const TextureFace texture = find_texture(context, choice, [](const ImageTarget& it) {
    return (it.target == TextureTarget::texture_2d || it.target == TextureTarget::external) && !it.is_proxy();
  });
  const std::shared_ptr<const StoredImage> image = texture ? find_published_image(context, handle) : nullptr;
  if (!image || !check_mutable(context, *texture)) return;
  context.mark_dirty(Dirty::textures | Dirty::framebuffer);
  texture->import_image(context.recorder(), *image, is_immutable);
}

bool check_buffer_range(Context& context, const Buffer& buffer, GLintptr offset, GLsizeiptr size) {
  if (offset < 0 || size <= 0 || !buffer.contains(offset, size)) {
    return context.reject(GL_INVALID_VALUE,
                          "offset is {} and size is {}, but they must name some of the {} bytes of buffer {}", offset,
                          size, buffer.size(), buffer.name());
  }
  return offset % texture_buffer_offset_alignment == 0 ||
         context.reject(GL_INVALID_VALUE, "offset is {}, but must be a multiple of {}", offset,
                        texture_buffer_offset_alignment);
}

}  // namespace

// GL 4.6 core, 8.18.
void texture_view(Context& context, GLuint name, GLenum target_name, GLuint original_name, GLenum internal_format,
                  const ViewRange& asked) {
  const Ref<Texture> original = find_object<Texture>(context, original_name);
  if (name == 0 || !original) {
    return context.raise(GL_INVALID_VALUE, "texture is {} and origtexture is {}, but both must be names of textures",
                         name, original_name);
  }
  if (find_object<Texture>(context, name)) {
    return context.raise(GL_INVALID_OPERATION, "texture {} has been bound already, and cannot become a view", name);
  }
  if (original->immutable_levels() == 0) {
    return context.raise(GL_INVALID_OPERATION, "texture {} is mutable, and cannot have views", original_name);
  }
  const std::optional<ImageTarget> target = parse_target(context, target_name);
  if (!target || target->kind != ImageTarget::Kind::texture || !can_view(original->target(), target->target)) {
    return context.raise(GL_INVALID_OPERATION, "target is {}, which a view of a {} cannot have", EnumName{target_name},
                         EnumName{original->info().name});
  }
  const ImageSpec spec = original->spec(0, 0);
  const InternalFormat& stored = *spec.format;
  // A texture that was made from an EGL image may have an unsized format.
  const InternalFormat* format = internal_format == spec.reported_format()
                                     ? &stored
                                     : find_internal_format(context.api(), internal_format, InternalFormat::texture);
  if (!format || !are_view_compatible(stored, *format)) {
    return context.raise(GL_INVALID_OPERATION, "internalformat is {}, which is not in the view class of {}",
                         EnumName{internal_format}, EnumName{stored.name});
  }
  ViewRange range = asked;
  if (!clamp_view_range(context, *original, target->info(), range)) return;
  const Ref<Texture> view =
      find_or_create_object<Texture>(context, name, UnusedName::rejected, context.api(), target->target);
  // Another thread may have bound the name meanwhile.
  if (view && view->target() == target->target) view->define_view(context.recorder(), *original, *format, range);
}

void import_texture_image(Context& context, GLenum target, const void* handle) {
  import_image(context, {.target = target}, handle, /*is_immutable=*/false);
}

void import_texture_storage(Context& context, const TextureChoice& choice, const void* handle,
                            const GLint* attributes) {
  if (attributes && *attributes != GL_NONE) return context.raise(GL_INVALID_VALUE, "attrib_list must be null or empty");
  const std::optional<ImageTarget> target = choice.target ? parse_target(context, *choice.target) : std::nullopt;
  if (target && target->info().is_layered()) {
    return context.raise(GL_INVALID_OPERATION, "target is {}, but an EGL image has a single layer",
                         EnumName{*choice.target});
  }
  import_image(context, choice, handle, /*is_immutable=*/true);
}

// With no `range`, the texture follows the size of the buffer.
void tex_buffer(Context& context, const TextureChoice& choice, GLenum internal_format, GLuint name,
                std::optional<std::pair<GLintptr, GLsizeiptr>> range) {
  const TextureFace texture =
      find_texture(context, choice, [](const ImageTarget& it) { return it.target == TextureTarget::buffer; });
  if (!texture) return;
  const InternalFormat* format = find_internal_format(context.api(), internal_format, InternalFormat::buffer_texture);
  if (!format || (context.is_es() && format->apis == compatibility_only)) {
    return context.raise(GL_INVALID_ENUM, "internalformat is {}, which a buffer texture cannot have",
                         EnumName{internal_format});
  }
  BufferBinding binding{name != 0 ? checked_object<Buffer>(context, name) : nullptr};
  if (name != 0 && !binding.buffer) return;
  if (binding.buffer && range) {
    const auto [offset, size] = *range;
    if (!check_buffer_range(context, *binding.buffer, offset, size)) return;
    binding.offset = offset;
    binding.size = size;
  }
  texture->set_buffer({std::move(binding), format});
  context.mark_dirty(Dirty::textures);
}

}  // namespace tessera::gl
