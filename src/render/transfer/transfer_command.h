#pragma once

#include <memory>
#include <utility>

#include "render/command.h"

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

}  // namespace tessera::render
