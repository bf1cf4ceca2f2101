#pragma once

#include <string>
#include <vector>

#include "base/arena.h"
#include "render/command.h"
#include "render/framebuffer.h"
#include "render/pass_items.h"

namespace tessera::render {

// Draws and clears into one framebuffer. It runs in waves: geometry fills bins until a memory budget is spent, and
// then the tiles empty them. Pixels do not depend on where a wave ends.
class RenderPass final : public Command {
 public:
  explicit RenderPass(Framebuffer target) : framebuffer(std::move(target)) {}

  void execute() override;

  const Framebuffer framebuffer;
  std::vector<PassItem> items;
  const DispatchItem* dispatch = nullptr;         // A dispatch has a pass to itself, with no items and no attachments.
  Arena arena;                                    // What the items point to.
  std::vector<Ref<const RefCounted>> kept_alive;  // And what that points to, resources aside.
  std::vector<Image*> sampled_images;
  std::vector<Image*> stored_images;
  std::string groups;  // These two are the program's names, for the trace.
  std::string framebuffer_name;
};

}  // namespace tessera::render
