#include "gl/feedback/feedback_state.h"

#include "render/draw_state.h"

namespace tessera::gl {

FeedbackState::FeedbackState() = default;
FeedbackState::~FeedbackState() = default;

}  // namespace tessera::gl
