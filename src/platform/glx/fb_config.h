#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "platform/config.h"
#include "platform/surface.h"
#include "platform/x11/connection.h"

namespace tessera::platform::glx {

// What a GLXFBConfig points to.
struct FbConfig {
  const Config* buffers;
  bool is_double_buffered;
  bool is_srgb;
  int id = 0;
  int screen = 0;
  uint32_t visual = 0;
  int visual_class = 0;
  bool is_translucent = false;  // A compositor blends the window by its alpha.

  Buffering buffering() const { return is_double_buffered ? Buffering::front_and_back : Buffering::front_only; }
};

class ScreenConfigs {
 public:
  ScreenConfigs(int screen, const x11::ScreenFormats& formats);

  const std::vector<FbConfig>& all() const { return configs_; }
  // Null for a visual that OpenGL cannot draw into.
  const FbConfig* of_visual(uint32_t visual) const;

 private:
  std::vector<FbConfig> configs_;
  std::map<uint32_t, size_t> by_visual_;
};

}  // namespace tessera::platform::glx
