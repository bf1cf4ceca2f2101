// glXUseXFont: the server draws each glyph, and a display list gets it as a bitmap.
#include <algorithm>
#include <vector>

#include "base/shared_library.h"
#include "gl/window_system.h"
#include "platform/glx/commands.h"

// Calls a GL command of this driver, as a program would.
#define TESSERA_GL(name) reinterpret_cast<decltype(&::name)>(gl::get_proc_address(#name))

namespace tessera::platform::glx {
namespace {

struct XlibText : SharedLibrary {
  XlibText() : SharedLibrary("libX11.so.6") {}

  TESSERA_IMPORT(XCreateGC);
  TESSERA_IMPORT(XCreatePixmap);
  TESSERA_IMPORT(XDrawString16);
  TESSERA_IMPORT(XFillRectangle);
  TESSERA_IMPORT(XFreeFontInfo);
  TESSERA_IMPORT(XFreeGC);
  TESSERA_IMPORT(XFreePixmap);
  TESSERA_IMPORT(XGetImage);
  TESSERA_IMPORT(XQueryFont);
  TESSERA_IMPORT(XSetFont);
  TESSERA_IMPORT(XSetForeground);
  TESSERA_IMPORT(XTextExtents16);
};

const XlibText& xlib() { return library<XlibText>(); }

struct Glyph {
  XCharStruct metrics{};
  int width = 0;
  int height = 0;
  std::vector<GLubyte> bits;  // Bottom row first, in whole bytes, leftmost pixel in the top bit.
};

class GlyphPainter {
 public:
  GlyphPainter(Display* display, XFontStruct* font)
      : display_(display),
        font_(font),
        canvas_(xlib().XCreatePixmap(display, DefaultRootWindow(display),
                                     std::max(1, font->max_bounds.rbearing - font->min_bounds.lbearing),
                                     std::max(1, font->max_bounds.ascent + font->max_bounds.descent), 1)),
        gc_(xlib().XCreateGC(display, canvas_, 0, nullptr)) {
    xlib().XSetFont(display, gc_, font->fid);
  }
  GlyphPainter(const GlyphPainter&) = delete;
  GlyphPainter& operator=(const GlyphPainter&) = delete;
  ~GlyphPainter() {
    xlib().XFreeGC(display_, gc_);
    xlib().XFreePixmap(display_, canvas_);
    xlib().XFreeFontInfo(nullptr, font_, 1);
  }

  Glyph paint(int code) const {
    const XChar2b character{static_cast<unsigned char>(code >> 8), static_cast<unsigned char>(code)};
    Glyph glyph;
    int unused = 0;
    xlib().XTextExtents16(font_, &character, 1, &unused, &unused, &unused, &glyph.metrics);
    const int width = glyph.metrics.rbearing - glyph.metrics.lbearing;
    const int height = glyph.metrics.ascent + glyph.metrics.descent;
    if (width <= 0 || height <= 0) return glyph;

    xlib().XSetForeground(display_, gc_, 0);
    xlib().XFillRectangle(display_, canvas_, gc_, 0, 0, width, height);
    xlib().XSetForeground(display_, gc_, 1);
    xlib().XDrawString16(display_, canvas_, gc_, -glyph.metrics.lbearing, glyph.metrics.ascent, &character, 1);
    const size_t pitch = (width + 7) / 8;
    glyph.bits.resize(pitch * height);
    XImage* image = xlib().XGetImage(display_, canvas_, 0, 0, width, height, 1, XYPixmap);
    if (!image) return glyph;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (XGetPixel(image, x, height - 1 - y) != 0) glyph.bits[y * pitch + x / 8] |= 0x80 >> x % 8;
      }
    }
    XDestroyImage(image);
    glyph.width = width;
    glyph.height = height;
    return glyph;
  }

 private:
  Display* display_;
  XFontStruct* font_;
  Pixmap canvas_;
  GC gc_;
};

void set_tight_unpacking() {
  for (const GLenum mode : {GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    TESSERA_GL(glPixelStorei)(mode, 0);
  }
  TESSERA_GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 1);
  reinterpret_cast<PFNGLBINDBUFFERPROC>(gl::get_proc_address("glBindBuffer"))(GL_PIXEL_UNPACK_BUFFER, 0);
}

}  // namespace

void use_x_font(Font font, int first, int count, int list_base) {
  Display* display = current_display();
  if (!display) return;
  GLint open_list = 0;
  TESSERA_GL(glGetIntegerv)(GL_LIST_INDEX, &open_list);
  if (open_list != 0) fail(bad_context_state, "a display list is being made");
  XFontStruct* description = xlib().XQueryFont(display, font);
  if (!description) fail(bad_font, "{:#x} is not a font", font);

  const GlyphPainter painter(display, description);
  std::vector<Glyph> glyphs;
  for (int i = 0; i < count; ++i) glyphs.push_back(painter.paint(first + i));

  TESSERA_GL(glPushClientAttrib)(GL_CLIENT_PIXEL_STORE_BIT);
  set_tight_unpacking();
  for (const Glyph& glyph : glyphs) {
    TESSERA_GL(glNewList)(list_base++, GL_COMPILE);
    TESSERA_GL(glBitmap)(glyph.width, glyph.height, static_cast<float>(-glyph.metrics.lbearing), glyph.metrics.descent,
                         glyph.metrics.width, 0, glyph.bits.data());
    TESSERA_GL(glEndList)();
  }
  TESSERA_GL(glPopClientAttrib)();
}

}  // namespace tessera::platform::glx
