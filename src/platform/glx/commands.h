#pragma once

// The commands of GLX. They report errors with fail(); vendor.cpp wraps each in an entry point.
#include "platform/glx/display.h"

namespace tessera::platform::glx {

// configs.cpp
GLXFBConfig* get_fb_configs(Display* display, int screen, int* count);
GLXFBConfig* choose_fb_config(Display* display, int screen, const int* attributes, int* count);
int get_fb_config_attrib(Display* display, GLXFBConfig config, int attribute, int* value);
XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig config);
XVisualInfo* choose_visual(Display* display, int screen, int* attributes);
int get_config(Display* display, XVisualInfo* visual, int attribute, int* value);

// contexts.cpp
GLXContext create_context(Display* display, XVisualInfo* visual, GLXContext share, Bool direct);
GLXContext create_new_context(Display* display, GLXFBConfig config, int render_type, GLXContext share, Bool direct);
GLXContext create_context_attribs(Display* display, GLXFBConfig config, GLXContext share, Bool direct,
                                  const int* attributes);
void destroy_context(Display* display, GLXContext context);
void copy_context(Display* display, GLXContext source, GLXContext destination, unsigned long mask);
Bool is_direct(Display* display, GLXContext context);
int query_context(Display* display, GLXContext context, int attribute, int* value);
Bool make_current(Display* display, GLXDrawable drawable, GLXContext context);
Bool make_context_current(Display* display, GLXDrawable draw, GLXDrawable read, GLXContext context);
Display* current_display();  // Of the calling thread's context, or null.

// drawables.cpp
GLXWindow create_window(Display* display, GLXFBConfig config, Window window, const int* attributes);
GLXPixmap create_pixmap(Display* display, GLXFBConfig config, Pixmap pixmap, const int* attributes);
GLXPixmap create_glx_pixmap(Display* display, XVisualInfo* visual, Pixmap pixmap);
GLXPbuffer create_pbuffer(Display* display, GLXFBConfig config, const int* attributes);
void destroy_window(Display* display, GLXWindow window);
void destroy_pixmap(Display* display, GLXPixmap pixmap);
void destroy_pbuffer(Display* display, GLXPbuffer pbuffer);
void query_drawable(Display* display, GLXDrawable drawable, int attribute, unsigned* value);
void select_event(Display* display, GLXDrawable drawable, unsigned long mask);
void get_selected_event(Display* display, GLXDrawable drawable, unsigned long* mask);
void swap_buffers(Display* display, GLXDrawable drawable);
void copy_sub_buffer(Display* display, GLXDrawable drawable, int x, int y, int width, int height);
void swap_interval_ext(Display* display, GLXDrawable drawable, int interval);
int swap_interval_mesa(unsigned interval);
int swap_interval_sgi(int interval);
int get_swap_interval_mesa();

// renderer.cpp
Bool query_renderer_integer(Display* display, int screen, int renderer, int attribute, unsigned* values);
const char* query_renderer_string(Display* display, int screen, int renderer, int attribute);
Bool query_current_renderer_integer(int attribute, unsigned* values);
const char* query_current_renderer_string(int attribute);

// fonts.cpp
void use_x_font(Font font, int first, int count, int list_base);

}  // namespace tessera::platform::glx
