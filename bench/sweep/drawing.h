#pragma once

// The programs, textures and framebuffers that cases share. All live as long as the context.
#include "bench/sweep/pixels.h"

namespace tessera::sweep {

constexpr GLbitfield all_buffers = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

struct Shader {
  GLenum stage;
  std::string text;  // With no #version: it must suit both GLSL 4.30 and GLSL ES 3.20.
  const char* extension = nullptr;
};

// Links a program and uses it. Transform feedback captures the output that is named, if any.
GLuint use_program(const std::vector<Shader>& shaders, const char* captured = nullptr);

// A fragment shader that has `vec2 uv` and `vec4 tint`, and sets `colour`.
Shader fragment_shader(std::string_view body, std::string_view declarations = "",
                       std::string_view colour_type = "vec4");

// Uses a program for draw_sheets().
GLuint use_sheet_program(const Shader& fragment);
// Draws rectangles whose depths cross. The first covers the viewport, and `uv` goes from 0 to 1 over it.
void draw_sheets(int count, int turn);
// Clears, and then draws them with the current state.
Trial sheets_trial(int count);

GLuint make_buffer(GLenum target, const void* data, size_t bytes, GLenum usage = GL_STATIC_DRAW);
template <class Item>
GLuint make_buffer(GLenum target, const std::vector<Item>& items) {
  return make_buffer(target, items.data(), items.size() * sizeof(Item));
}

// A bound 2D texture with immutable storage, and nearest filters.
GLuint make_empty_texture(const TextureFormat& format, Size size, bool has_mipmaps = false);
GLuint make_texture(const TextureFormat& format, Size size, bool has_mipmaps = false);
// The pixels or blocks that make_texture() uploads, and how: over the bound texture's first level.
Bytes make_texels(const TextureFormat& format, Size size);
void upload_texels(const TextureFormat& format, Size size, const Bytes& texels);

// Makes a framebuffer of one texture, and binds it to `target`.
GLuint attach(GLenum target, const TextureFormat& format, GLuint texture);
// Binds a new framebuffer with colour, depth and stencil.
GLuint make_multisample_framebuffer(GLenum internal, int samples, Size size);
void blit(Size from, Size to, GLbitfield mask, GLenum filter);

// Uses a program for draw_sheets() that shows the texture on unit 0, with `lookup` as its texel.
void use_texture_program(const TextureFormat& format, std::string_view lookup);
// Draws a level over the window, whatever state the case has left.
void show_texture(const TextureFormat& format, GLuint texture, int level = 0);
void show_pixels(const TextureFormat& format, PixelKind kind, Size size, const void* pixels);
// Shows the start of a buffer as RGBA8, over as much of the window as it fills.
void show_buffer(GLuint buffer, Size size);

}  // namespace tessera::sweep
