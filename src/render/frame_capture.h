#pragma once

#include "base/settings.h"
#include "render/transfer.h"

namespace tessera::render {

inline bool captures_frames() { return settings().capture_folder != nullptr; }

// Saves one layer of colours as the process's next PNG file in the folder of TESSERA_CAPTURE. Throws nothing: a failure
// gets a message, and ends the capture.
void capture_frame(Recorder& recorder, const ImageBox& frame, bool keeps_alpha) noexcept;
void capture_frame(Recorder& recorder, Image& whole, bool keeps_alpha) noexcept;

}  // namespace tessera::render
