#include "gl/pixels/read_source.h"

#include <algorithm>
#include <utility>

#include "gl/context.h"
#include "gl/debug/report.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/legacy/pixels/pixel_transfer_state.h"
#include "gl/legacy/pixels/working_pixels.h"
#include "gl/pixels/client_pixels.h"
#include "gl/pixels/es_formats.h"
#include "gl/pixels/image_checks.h"
#include "gl/pixels/pixel_api.h"
#include "gl/pixels/pixel_state.h"

namespace tessera::gl {
namespace {

constexpr const char* aspect_names[] = {"colour", "depth", "stencil"};

// The part of `area` that the image has. Empty if there is none.
Box clip(const Box& area, const StoredImage& image) {
  const render::Rect inside = render::Rect::sized(area.x, area.y, area.size.width, area.size.height)
                                  .intersection({0, 0, image.size.width, image.size.height});
  return inside.is_empty() ? Box{} : Box{inside.left, inside.bottom, 0, {inside.width(), inside.height(), 1}};
}

// GL 4.6 core, 18.2.8.
bool clamps_color(GLenum mode, const TexelLayout& stored) {
  if (stored.is_integer()) return false;
  return mode == GL_TRUE || (mode == GL_FIXED_ONLY && stored.is_normalized());
}

void copy_texels(Context& context, const render::ImageBox& to, const render::ImageBox& from) {
  const PixelTransferState* transfer = PixelTransferState::of(context);
  const FormatInfo& format = format_info(from.format());
  if (transfer && transfer->affects(format.aspect) && !(format.aspect == Aspect::color && format.is_integer())) {
    WorkingPixels(context.recorder(), *transfer, from).store(to);
  } else {
    render::copy_image(context.recorder(), to, from);
  }
}

}  // namespace

template <class WantedFormat>
std::optional<ReadSource> ReadSource::find(Context& context, const WantedFormat& wanted) {
  resolve_implicit_samples(context);
  const Framebuffer& framebuffer = *context.state<FramebufferState>().read;
  const FramebufferStatus status = framebuffer.status();
  if (!check_complete(context, status, "read")) return std::nullopt;
  if (status.samples != 0 && !status.resolves_implicitly && !framebuffer.is_default()) {
    context.raise(GL_INVALID_OPERATION, "the read framebuffer is multisample; resolve it with glBlitFramebuffer first");
    return std::nullopt;
  }
  ReadSource source;
  for (const Aspect aspect : all_aspects) {
    if (!wanted.has(aspect)) continue;
    const auto index = static_cast<size_t>(aspect);
    const StoredImage* image = status.image_at(framebuffer.point_to_read(aspect));
    if (!image) {
      context.raise(GL_INVALID_OPERATION, "the command needs a {} buffer to read, but the read framebuffer has none",
                    aspect_names[index]);
      return std::nullopt;
    }
    source.images_[index] = *image;
    source.images_[index].keep_layer(0);
  }
  return source;
}

bool ReadSource::check_integer_match(Context& context, GLenum wanted, bool wants_integers) const {
  const InternalFormat* stored = images_[static_cast<size_t>(Aspect::color)].format;
  return !stored || stored->is_integer_color() == wants_integers ||
         context.reject(GL_INVALID_OPERATION,
                        "the format is {} and the read buffer's is {}, but both or neither must be integer",
                        EnumName{wanted}, EnumName{stored->name});
}

std::optional<ReadSource> ReadSource::for_read(Context& context, const ClientFormat& format) {
  if (format.name == GL_COLOR_INDEX) {
    context.raise(GL_INVALID_OPERATION, "format is GL_COLOR_INDEX, but the read buffer holds colours");
    return std::nullopt;
  }
  std::optional<ReadSource> source = find(context, format);
  if (!source || !source->check_integer_match(context, format.name, format.is_integer_color)) return std::nullopt;
  if (!context.is_es()) return source;
  const Aspect first = *std::ranges::find_if(all_aspects, [&](Aspect aspect) { return format.has(aspect); });
  return check_es_read(context, format, source->format(first)) ? source : std::nullopt;
}

std::optional<ReadSource> ReadSource::for_copy(Context& context, const InternalFormat& format) {
  std::optional<ReadSource> source = context.is_es() ? for_any_color(context) : find(context, format);
  if (!source || !source->check_integer_match(context, format.name, format.is_integer_color())) return std::nullopt;
  return !context.is_es() || check_es_copy(context, format, source->format(Aspect::color)) ? source : std::nullopt;
}

std::optional<ReadSource> ReadSource::for_any_color(Context& context) {
  return find(context, internal_format_of(Format::rgba8));
}

void ReadSource::read(Context& context, const Box& area, const ClientPixels& to) const {
  for (const Aspect aspect : all_aspects) {
    const StoredImage& image = images_[static_cast<size_t>(aspect)];
    const Box inside = clip(area, image);
    if (inside.size.is_empty()) continue;
    note_read_back(context, image, aspect, inside, to);
    ClientPixels clipped = to;
    clipped.skip(inside.x - area.x, inside.y - area.y);
    const bool clamps = aspect == Aspect::color &&
                        clamps_color(context.state<PixelState>().clamp_read_color, image.format->info().layout);
    if (!WorkingPixels::are_needed(to.transfer, to.format, aspect, Direction::pack)) {
      image.read_aspect(context.recorder(), aspect, inside, clipped, clamps);
    } else if (!is_null(to.place)) {
      const bool is_fixed_point_depth = aspect == Aspect::depth && image.format->info().layout.is_normalized();
      WorkingPixels(context.recorder(), *to.transfer, image.locate(aspect, inside))
          .pack(clipped, clamps || is_fixed_point_depth);
    }
  }
}

void ReadSource::copy(Context& context, GLint x, GLint y, const StoredImage& to, const Box& box) const {
  if (!to.storage || box.size.is_empty()) return;
  for (const Aspect aspect : all_aspects) {
    const StoredImage& image = images_[static_cast<size_t>(aspect)];
    Box from = clip({x, y, 0, box.size}, image);
    if (from.size.is_empty()) continue;
    // Each row of the source becomes a layer of a 1D array.
    const GLsizei pieces = to.rows_are_layers ? std::exchange(from.size.height, 1) : 1;
    for (GLsizei piece = 0; piece < pieces; ++piece, ++from.y) {
      const Box into{box.x + (from.x - x), box.y + (from.y - y), box.z, from.size};
      copy_texels(context, to.locate(aspect, into), image.locate(aspect, from));
    }
  }
}

void read_pixels(Context& context, const Box& area, const PixelArguments& pixels) {
  if (!check_extent(context, area.size)) return;
  // NV_read_depth takes the packed type for depth alone, and leaves its low bits undefined.
  const bool is_packed_depth =
      context.is_es() && pixels.format == GL_DEPTH_COMPONENT && pixels.type == GL_UNSIGNED_INT_24_8;
  const std::optional<ClientFormat> format =
      parse_client_format(context, pixels.format, is_packed_depth ? GL_UNSIGNED_INT : pixels.type);
  const std::optional<ReadSource> source = format ? ReadSource::for_read(context, *format) : std::nullopt;
  if (!source) return;
  std::optional<ClientPixels> to = locate_pixels(context, Direction::pack, *format, 2, area.size, pixels.data);
  if (!to || area.size.is_empty()) return;
  if (context.state<PixelState>().pack.reverses_rows) {
    to->skip(0, area.size.height - 1);
    to->place.row_pitch = -to->place.row_pitch;
  }
  source->read(context, area, *to);
}

}  // namespace tessera::gl
