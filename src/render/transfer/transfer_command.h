#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <utility>

#include "base/float_environment.h"
#include "render/command.h"
#include "render/image.h"
#include "render/recorder.h"

namespace tessera::render {

// A command that calls `work`, which touches about `cost` texels.
template <class Work>
std::unique_ptr<Command> make_transfer(size_t cost, Work work) {
  struct Transfer final : Command {
    explicit Transfer(Work&& work) : work(std::move(work)) {}
    void execute() override { work(); }
    Work work;
  };
  auto command = std::make_unique<Transfer>(std::move(work));
  command->cost = cost;
  return command;
}

// Of moving bytes as they are, in the same unit.
constexpr size_t cost_of_moving(size_t bytes) { return bytes / 32; }

// Less than this is done sooner than it is queued and handed to another thread.
constexpr size_t most_cost_done_at_once = 4096;

// Does `work` in order with all else that touches the resources: at once, if it is small and they are idle.
template <class Work>
void run_transfer(Recorder& recorder, std::initializer_list<ResourceUse> uses, size_t cost, Work work) {
  // Even reading an image stores its pending clears, which other readers would do too.
  const auto is_busy = [&](const ResourceUse& use) { return recorder.is_busy(*use.resource, Access::write); };
  if (cost > most_cost_done_at_once || std::ranges::any_of(uses, is_busy)) {
    std::unique_ptr<Command> command = make_transfer(cost, std::move(work));
    for (const ResourceUse& use : uses) command->use(use.resource, use.access);
    return recorder.submit(std::move(command));
  }
  for (const ResourceUse& use : uses) {
    if (use.access == Access::write) use.resource->note_write();
  }
  const FloatEnvironment environment;
  work();
}

template <class Work>
void run_between_images(Recorder& recorder, Image& to, Image& from, size_t cost, Work work) {
  // Copying samples one by one splits the source's blocks.
  const Access from_access = from.shape().samples > 1 && to.shape().samples > 1 ? Access::write : Access::read;
  run_transfer(recorder, {{&to, Access::write}, {&from, from_access}}, cost, std::move(work));
}

}  // namespace tessera::render
