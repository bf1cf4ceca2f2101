#pragma once

#include <utility>

#include "render/record/clear_recorder.h"
#include "render/record/draw_joiner.h"
#include "render/record/draw_state_tracker.h"
#include "render/record/open_pass.h"
#include "render/record/spare_storage.h"
#include "render/recorder.h"

namespace tessera::render {

// Kept out of recorder.h, which all of gl/ includes.
class Recorder::State {
 public:
  explicit State(Ref<Device> device) : pass(std::move(device)) {}

  OpenPass pass;
  DrawStateTracker tracker;
  DrawJoiner joiner;
  ClearRecorder clears;
  SpareStorage spare_storage;
};

// Tells the user that the current call has to wait for a buffer or a query.
void report_stall();

}  // namespace tessera::render
