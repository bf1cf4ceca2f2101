#pragma once

// What the handles of EGL stand for.

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <atomic>
#include <cstdint>

#include "base/ref.h"
#include "gl/texture/surface_texture.h"
#include "gl/window_system.h"
#include "platform/context.h"
#include "platform/surface.h"

namespace tessera::platform::egl {

struct Labelled {
  std::atomic<EGLLabelKHR> label{nullptr};
};

struct EglSurface final : Surface, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_SURFACE;
  static constexpr const char* noun = "surface";
  using Surface::Surface;

  EGLint type = EGL_PBUFFER_BIT;
  uintptr_t native_handle = 0;
  EGLint texture_format = EGL_NO_TEXTURE;
  gl::SurfaceTexture texture;

  // These change nothing in a surface of ours, but programs can read them back.
  bool largest = false;
  bool mipmap_texture = false;
  EGLint mipmap_level = 0;
  EGLint swap_behavior = EGL_BUFFER_DESTROYED;
};

struct EglContext final : Context, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_CONTEXT;
  static constexpr const char* noun = "context";
  using Context::Context;
};

struct Sync final : RefCounted, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_PARAMETER;
  static constexpr const char* noun = "sync";

  Ref<gl::Fence> fence;
};

struct EglImage final : RefCounted, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_PARAMETER;
  static constexpr const char* noun = "shared image";
  ~EglImage() override;

  void* handle = nullptr;  // Under which the GL layer knows the texels.
};

}  // namespace tessera::platform::egl
