#include <cmath>
#include <optional>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/legacy/pixels/bitmap.h"
#include "gl/legacy/pixels/pixel_rectangle.h"
#include "gl/legacy/pixels/pixel_transfer_state.h"
#include "gl/legacy/pixels/raster_api.h"
#include "gl/legacy/pixels/raster_position.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/pixels/image_checks.h"
#include "gl/pixels/read_source.h"
#include "gl/state/raster_state.h"

// glDrawPixels, glCopyPixels and glBitmap (GL 3.3 compatibility, 3.7, 3.8 and 4.3.3).
namespace tessera::gl {
namespace {

RasterPosition& raster_position(Context& context) { return context.state<RasterPositionState>().current; }

bool check_draw_framebuffer(Context& context) {
  return check_complete(context, draw_framebuffer(context).summary(), "draw");
}

// Stencil needs a buffer to go to, and so does the depth that comes with it.
bool check_can_receive(Context& context, const InternalFormat& format) {
  const Framebuffer& framebuffer = draw_framebuffer(context);
  if (format.has(Aspect::stencil) && !framebuffer.attachments[stencil_point].image()) {
    return context.reject(GL_INVALID_OPERATION,
                          "the pixels have stencil, but the draw framebuffer has no stencil buffer");
  }
  return !format.has(Aspect::depth) || framebuffer.attachments[depth_point].image() ||
         context.reject(GL_INVALID_OPERATION, "the pixels have depth, but the draw framebuffer has no depth buffer");
}

// Reports the command to the feedback mode, and says whether it is to change any pixels.
bool begin_drawing(Context& context, GLenum feedback_token) {
  const RasterPosition& raster = raster_position(context);
  if (!raster.is_valid || context.state<RasterState>().rasterizer_discard) return false;
  report_pixel_operation(context, feedback_token, {raster.position, raster.color, raster.texture_coordinates[0]});
  return changes_pixels(context);
}

PixelRectangle zoomed_rectangle(Context& context, const render::Rect& source) {
  const PixelTransferState& modes = context.state<PixelTransferState>();
  const Vec4& position = raster_position(context).position;
  return {context, source, position[0], position[1], modes.zoom_x, modes.zoom_y};
}

// A format that holds the pixels on their way without loss.
const InternalFormat& staging_format(Context& context, GLenum pixel_format, bool has_byte_colors) {
  const bool keeps_bytes = has_byte_colors && !context.state<PixelTransferState>().affects(Aspect::color);
  const GLenum name = pixel_format == GL_DEPTH_COMPONENT ? GL_DEPTH_COMPONENT32F
                      : pixel_format == GL_STENCIL_INDEX ? GL_STENCIL_INDEX8
                      : pixel_format == GL_DEPTH_STENCIL ? GL_DEPTH32F_STENCIL8
                      : keeps_bytes                      ? GL_RGBA8
                                                         : GL_RGBA32F;
  return *find_internal_format(context.api(), name, InternalFormat::renderable);
}

StoredImage make_staging_image(const InternalFormat& format, const Extent& size) {
  StoredImage image{{.format = &format, .size = size}};
  image.storage =
      ImageStorage(format, {.width = static_cast<uint32_t>(size.width), .height = static_cast<uint32_t>(size.height)});
  return image;
}

void draw_staged(const PixelRectangle& rectangle, const StoredImage& image) {
  if (render::Image* color = image.storage[Aspect::color]) return rectangle.draw(*color, shader::PixelSource::color);
  render::Image* const depth = image.storage[Aspect::depth];
  render::Image* const stencil = image.storage[Aspect::stencil];
  if (!stencil) return rectangle.draw(*depth, shader::PixelSource::depth);
  if (depth) rectangle.store(*depth);
  rectangle.store(*stencil);
}

void draw_bitmap(Context& context, ClientPixels bits, const Extent& size, float x_origin, float y_origin) {
  // A position that is meant to be whole may have come out of its matrices just short.
  constexpr double slack = 1.0 / 1024;
  const Vec4& position = raster_position(context).position;
  const PixelRectangle rectangle(context, {0, 0, size.width, size.height}, std::floor(position[0] + slack - x_origin),
                                 std::floor(position[1] + slack - y_origin), 1, 1);
  if (rectangle.is_empty()) return;
  const Box visible = rectangle.visible_source();
  bits.skip(visible.x, visible.y);
  context.state<RasterPositionState>().bitmaps.add(context, rectangle.window_area(), bits);
}

}  // namespace

void draw_pixels(Context& context, const Extent& size, const PixelArguments& pixels) {
  if (!check_extent(context, size)) return;
  if (is_integer_pixel_format(context, pixels.format)) {
    return context.raise(GL_INVALID_OPERATION, "format is {}, but integer colours cannot be drawn",
                         EnumName{pixels.format});
  }
  const std::optional<ClientFormat> format = parse_client_format(context, pixels.format, pixels.type);
  if (!format || !check_draw_framebuffer(context)) return;
  const InternalFormat& staging =
      staging_format(context, pixels.format, pixels.type == GL_UNSIGNED_BYTE && pixels.format != GL_COLOR_INDEX);
  if (!check_can_receive(context, staging)) return;
  std::optional<ClientPixels> from = locate_pixels(context, Direction::unpack, *format, 2, size, pixels.data);
  if (!from || !begin_drawing(context, GL_DRAW_PIXEL_TOKEN) || is_null(from->place)) return;

  const PixelRectangle rectangle = zoomed_rectangle(context, {0, 0, size.width, size.height});
  if (rectangle.is_empty()) return;
  const Box visible = rectangle.visible_source();
  const StoredImage image = make_staging_image(staging, visible.size);
  from->skip(visible.x, visible.y);
  image.write(context.recorder(), image.whole(), *from);
  draw_staged(rectangle, image);
}

void copy_pixels(Context& context, const Box& area, GLenum type) {
  if (!check_extent(context, area.size) ||
      !check_enum(context, "type", type, {GL_COLOR, GL_DEPTH, GL_STENCIL, GL_DEPTH_STENCIL}))
    return;
  if (!check_draw_framebuffer(context)) return;
  const GLenum pixel_format = type == GL_DEPTH ? GL_DEPTH_COMPONENT : type == GL_STENCIL ? GL_STENCIL_INDEX : type;
  const Framebuffer& source = *context.state<FramebufferState>().read;
  const InternalFormat* colors = source.attachment_to_read(Aspect::color).image().format;
  const bool has_byte_colors = colors && (colors->format == Format::rgba8 || colors->format == Format::rgb8);
  const InternalFormat& staging = staging_format(context, pixel_format, has_byte_colors);
  const std::optional<ReadSource> from = ReadSource::for_copy(context, staging);
  if (!from || !check_can_receive(context, staging) || !begin_drawing(context, GL_COPY_PIXEL_TOKEN)) return;

  // Pixels outside the read framebuffer are not copied.
  const FramebufferStatus status = source.status();
  const render::Rect readable = render::Rect::sized(area.x, area.y, area.size.width, area.size.height)
                                    .intersection(render::Rect::sized(0, 0, status.width, status.height));
  if (readable.is_empty()) return;
  const PixelRectangle rectangle = zoomed_rectangle(
      context, {readable.left - area.x, readable.bottom - area.y, readable.right - area.x, readable.top - area.y});
  if (rectangle.is_empty()) return;
  const Box visible = rectangle.visible_source();
  const StoredImage image = make_staging_image(staging, visible.size);
  from->copy(context, area.x + visible.x, area.y + visible.y, image, image.whole());
  draw_staged(rectangle, image);
}

void bitmap(Context& context, GLsizei width, GLsizei height, GLfloat x_origin, GLfloat y_origin, GLfloat x_move,
            GLfloat y_move, const GLubyte* bits) {
  if (context.state<RasterPositionState>().bitmaps.is_empty()) flush_vertices(context);
  const Extent size{width, height, 1};
  if (!check_extent(context, size) || !check_draw_framebuffer(context)) return;
  const std::optional<ClientPixels> from = locate_bitmap(context, Direction::unpack, size, bits);
  RasterPosition& raster = raster_position(context);
  if (!from || !raster.is_valid) return;
  if (begin_drawing(context, GL_BITMAP_TOKEN) && !is_null(from->place))
    draw_bitmap(context, *from, size, x_origin, y_origin);
  raster.position[0] += x_move;
  raster.position[1] += y_move;
}

}  // namespace tessera::gl
