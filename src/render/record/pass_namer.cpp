#include "render/record/pass_namer.h"

#include <new>
#include <utility>

namespace tessera::render {
namespace {

constexpr size_t longest_title = 500;  // A program may have a group for each of thousands of draws.

}  // namespace

void PassNamer::set_groups(RenderPass* open, std::string_view groups) {
  if (open) credit_new_items(*open);
  groups_ = groups;
}

void PassNamer::finish(RenderPass& pass) {
  try {
    credit_new_items(pass);
    pass.framebuffer_name = framebuffer_;
  } catch (const std::bad_alloc&) {
    // The pass matters more than its name.
  }
  credited_items_ = 0;
}

void PassNamer::credit_new_items(RenderPass& pass) {
  const size_t items = pass.dispatch ? 1 : pass.items.size();
  if (std::exchange(credited_items_, items) == items || groups_.empty() || pass.groups.size() > longest_title) return;
  const std::string addition = (pass.groups.empty() ? "" : ", ") + groups_;
  if (pass.groups != groups_ && !pass.groups.ends_with(addition)) pass.groups += addition;
}

}  // namespace tessera::render
