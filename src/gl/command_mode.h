#pragma once

namespace tessera::gl {

// What an entry point must attend to before its command runs. All false outside the compatibility profile.
struct CommandMode {
  bool compiles_list = false;
  bool in_primitive = false;  // Between glBegin and glEnd.
  bool has_batch = false;     // Vertices of immediate mode are waiting to be drawn.
};

}  // namespace tessera::gl
