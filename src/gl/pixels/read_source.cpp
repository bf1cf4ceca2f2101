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

bool check_readable(Context& context, const Framebuffer& framebuffer) {
  const FramebufferSummary& summary = framebuffer.summary();
  if (!check_complete(context, summary, "read")) return false;
  return summary.samples == 0 || summary.resolves_implicitly || framebuffer.is_default() ||
         context.reject(GL_INVALID_OPERATION,
                        "the read framebuffer is multisample; resolve it with glBlitFramebuffer first");
}

}  // namespace

// This and its callers return one object on every path, so that it is built in place.
template <class WantedFormat>
std::optional<ReadSource> ReadSource::find(Context& context, const WantedFormat& wanted) {
  resolve_implicit_samples(context);
  const Framebuffer& framebuffer = *context.state<FramebufferState>().read;
  std::optional<ReadSource> source;
  if (check_readable(context, framebuffer)) source.emplace();
  for (const Aspect aspect : all_aspects) {
    if (source && wanted.has(aspect) && !source->take_image(context, framebuffer, aspect)) source.reset();
  }
  return source;
}

bool ReadSource::take_image(Context& context, const Framebuffer& framebuffer, Aspect aspect) {
  const auto index = static_cast<size_t>(aspect);
  const Attachment& attachment = framebuffer.attachment_to_read(aspect);
  if (!attachment.object()) {
    return context.reject(GL_INVALID_OPERATION,
                          "the command needs a {} buffer to read, but the read framebuffer has none",
                          aspect_names[index]);
  }
  StoredImage& taken = images_[index] = attachment.image();
  if (!taken.storage[aspect] || attachment.layer >= taken.layers()) {
    return context.reject(GL_INVALID_FRAMEBUFFER_OPERATION,
                          "another thread has just redefined the {} buffer, and left the read framebuffer incomplete",
                          aspect_names[index]);
  }
  taken.keep_layer(attachment.is_layered ? 0 : attachment.layer);
  return true;
}

bool ReadSource::check_integer_match(Context& context, GLenum wanted, bool wants_integers) const {
  const InternalFormat* stored = image_of(Aspect::color).format;
  return !stored || stored->is_integer_color() == wants_integers ||
         context.reject(GL_INVALID_OPERATION,
                        "the format is {} and the read buffer's is {}, but both or neither must be integer",
                        EnumName{wanted}, EnumName{stored->name});
}

bool ReadSource::check_read(Context& context, const ClientFormat& wanted) const {
  if (!check_integer_match(context, wanted.name, wanted.is_integer_color)) return false;
  if (!context.is_es()) return true;
  const Aspect first = *std::ranges::find_if(all_aspects, [&](Aspect aspect) { return wanted.has(aspect); });
  return check_es_read(context, wanted, format(first));
}

bool ReadSource::check_copy(Context& context, const InternalFormat& wanted) const {
  return check_integer_match(context, wanted.name, wanted.is_integer_color()) &&
         (!context.is_es() || check_es_copy(context, wanted, format(Aspect::color)));
}

std::optional<ReadSource> ReadSource::for_read(Context& context, const ClientFormat& format) {
  std::optional<ReadSource> source = find(context, format);
  if (source && !source->check_read(context, format)) source.reset();
  return source;
}

std::optional<ReadSource> ReadSource::for_copy(Context& context, const InternalFormat& format) {
  std::optional<ReadSource> source = context.is_es() ? for_any_color(context) : find(context, format);
  if (source && !source->check_copy(context, format)) source.reset();
  return source;
}

std::optional<ReadSource> ReadSource::for_any_color(Context& context) {
  return find(context, internal_format_of(Format::rgba8));
}

bool ReadSource::read_depth_with_stencil(Context& context, const Box& box, const ClientPixels& to) const {
  const StoredImage &depth = image_of(Aspect::depth), &stencil = image_of(Aspect::stencil);
  const bool is_changed = to.transfer && (to.transfer->affects(Aspect::depth) || to.transfer->affects(Aspect::stencil));
  return !is_changed && depth.size == stencil.size && depth.read_interleaved(context.recorder(), box, to, stencil);
}

void ReadSource::read(Context& context, const Box& area, const ClientPixels& to) const {
  for (const Aspect aspect : all_aspects) {
    const StoredImage& image = image_of(aspect);
    if (!image) continue;
    const Box inside = clip(area, image);
    if (inside.size.is_empty()) continue;
    note_read_back(context, image, aspect, inside, to);
    ClientPixels clipped = to;
    clipped.skip(inside.x - area.x, inside.y - area.y);
    if (aspect == Aspect::depth && read_depth_with_stencil(context, inside, clipped)) return;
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
    const StoredImage& image = image_of(aspect);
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
  if (!format) return;
  if (format->name == GL_COLOR_INDEX) {
    return context.raise(GL_INVALID_OPERATION, "format is GL_COLOR_INDEX, but the read buffer holds colours");
  }
  const std::optional<ReadSource> source = ReadSource::for_read(context, *format);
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
