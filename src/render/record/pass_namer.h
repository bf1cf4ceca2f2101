#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "render/pass.h"

namespace tessera::render {

// Gives passes the names that the program has for their work. Only a trace uses it, and draws never call it.
class PassNamer {
 public:
  // `open` is null if no pass is.
  void set_groups(RenderPass* open, std::string_view groups);
  void set_framebuffer(std::string_view name) { framebuffer_ = name; }
  void finish(RenderPass& pass);

 private:
  void credit_new_items(RenderPass& pass);

  std::string groups_;
  std::string framebuffer_;
  size_t credited_items_ = 0;  // Of the open pass.
};

}  // namespace tessera::render
