#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "render/resource.h"

namespace tessera::render {

// One step of a device's work. Steps run one after another, on any thread, and spread themselves with parallel_for.
class Command {
 public:
  virtual ~Command() = default;

  // Runs inside a FloatEnvironment. May throw std::bad_alloc, which Device::take_out_of_memory reports.
  virtual void execute() = 0;

  // Keeps `resource` alive, and orders other accesses to it against this command.
  void use(Ref<Resource> resource, Access access) {
    if (access == Access::write) resource->note_write();
    uses.push_back({std::move(resource), access});
  }

  std::vector<ResourceUse> uses;
  size_t cost = 0;        // Roughly the pixels or vertices touched. Cheap commands wake no worker.
  size_t held_bytes = 0;  // Memory that the command holds until it has run. The device bounds the total.
};

}  // namespace tessera::render
