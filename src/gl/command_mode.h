#pragma once

namespace tessera::gl {

// What an entry point must attend to before its command runs.
struct CommandMode {
  bool compiles_list = false;
  bool in_primitive = false;  // Between glBegin and glEnd.
  bool has_batch = false;     // Vertices of immediate mode are waiting to be drawn.
  bool is_lost = false;       // The context has learnt of the loss of its share group (GL 4.6 core, 2.3.2).
};

}  // namespace tessera::gl
