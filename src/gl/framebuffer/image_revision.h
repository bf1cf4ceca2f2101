#pragma once

#include <atomic>
#include <cstdint>

namespace tessera::gl {

// Counts the changes to the shape of any texture or renderbuffer in the process. While it stays the same, what a
// framebuffer has worked out about its attachments holds, and so no texture needs to know where it is attached.
// Whoever makes such a change adds to this while holding the object's lock.
inline constinit std::atomic<uint64_t> image_revision = 1;

}  // namespace tessera::gl
