// Ways to put data into a buffer: alone ("buffer"), and while draws read from it ("stream").
#include <cstring>

#include "bench/sweep/grid.h"

namespace tessera::sweep {
namespace {

constexpr int slots = 16;

// The array buffer has room for `slots` copies of `data`.
struct Stream {
  Bytes data;
  void* mapping;

  GLsizeiptr size() const { return std::ssize(data); }
};

struct Update {
  const char* name;
  // Returns where in the buffer the data now is.
  GLintptr (*write)(Stream& stream, GLintptr offset);
  Needs needs = Needs::any;
  bool is_persistent = false;
};

template <GLbitfield access>
GLintptr write_mapped(Stream& stream, GLintptr offset) {
  void* mapping = glMapBufferRange(GL_ARRAY_BUFFER, offset, stream.size(), GL_MAP_WRITE_BIT | access);
  require(mapping, "cannot map the buffer");
  std::memcpy(mapping, stream.data.data(), stream.data.size());
  if (access & GL_MAP_FLUSH_EXPLICIT_BIT) glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, stream.size());
  glUnmapBuffer(GL_ARRAY_BUFFER);
  return offset;
}

GLintptr write_part(Stream& stream, GLintptr offset) {
  glBufferSubData(GL_ARRAY_BUFFER, offset, stream.size(), stream.data.data());
  return offset;
}

constexpr Update updates[] = {
    {"data",
     [](Stream& stream, GLintptr) -> GLintptr {
       glBufferData(GL_ARRAY_BUFFER, stream.size(), stream.data.data(), GL_STREAM_DRAW);
       return 0;
     }},
    {"orphan",
     [](Stream& stream, GLintptr) {
       glBufferData(GL_ARRAY_BUFFER, slots * stream.size(), nullptr, GL_STREAM_DRAW);
       return write_part(stream, 0);
     }},
    {"sub_data", write_part},
    {"sub_data_in_place", [](Stream& stream, GLintptr) { return write_part(stream, 0); }},
    {"map", write_mapped<0>},
    {"map_invalidate_range", write_mapped<GL_MAP_INVALIDATE_RANGE_BIT>},
    {"map_invalidate_buffer",
     [](Stream& stream, GLintptr) { return write_mapped<GL_MAP_INVALIDATE_BUFFER_BIT>(stream, 0); }},
    {"map_unsynchronized", write_mapped<GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_FLUSH_EXPLICIT_BIT>},
    {"persistent",
     [](Stream& stream, GLintptr offset) {
       std::memcpy(static_cast<char*>(stream.mapping) + offset, stream.data.data(), stream.data.size());
       return offset;
     },
     Needs::desktop, true},
    {"copy",
     [](Stream& stream, GLintptr offset) {
       glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, offset, stream.size());
       return offset;
     }},
    {"clear",
     [](Stream& stream, GLintptr offset) {
       glClearBufferSubData(GL_ARRAY_BUFFER, GL_RGBA8, offset, stream.size(), GL_RGBA, GL_UNSIGNED_BYTE,
                            stream.data.data());
       return offset;
     },
     Needs::desktop},
    {"write_and_get",
     [](Stream& stream, GLintptr offset) {
       glGetBufferSubData(GL_ARRAY_BUFFER, write_part(stream, offset), stream.size(), stream.data.data());
       return offset;
     },
     Needs::desktop},
};

Trial update_trial(const Update& update, const Stage& stage, bool draws) {
  const Grid grid(stage.size.width / 6, stage.size.height / 6);
  grid.bind_indices(cell_triangles);
  use_program({grid_shader(), fragment_shader("colour = tint;")});
  Stream stream = {make_pixels(rgba8_pixels, grid.vertex_counts())};
  make_buffer(GL_COPY_READ_BUFFER, stream.data);
  const GLuint buffer = make_buffer(GL_ARRAY_BUFFER, nullptr, slots * stream.size(), GL_STREAM_DRAW);
  if (update.is_persistent) {
    constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glBufferStorage(GL_ARRAY_BUFFER, slots * stream.size(), nullptr, access);
    stream.mapping = glMapBufferRange(GL_ARRAY_BUFFER, 0, slots * stream.size(), access);
    require(stream.mapping, "cannot map the buffer");
  }
  const auto draw_cell = [=](int cell, GLintptr offset) {
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, reinterpret_cast<void*>(offset));
    glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT,
                   reinterpret_cast<void*>(cell % (grid.columns * grid.rows) * 6 * sizeof(GLuint)));
  };
  return {[=, &update](int) mutable {
            for (int slot = 0; slot < slots; ++slot) {
              const GLintptr offset = update.write(stream, slot * stream.size());
              if (draws) draw_cell(slot, offset);
            }
          },
          [=] {
            if (!draws) show_buffer(buffer, {grid.columns + 1, grid.rows + 1});
          }};
}

// One quad at a time goes through the same place of a large buffer, as in a simple text renderer.
Trial rewrite_trial(GLintptr offset) {
  const Grid grid(1, 1);
  grid.bind_indices(cell_triangles);
  use_program({grid_shader(), fragment_shader("colour = tint;")});
  const Bytes colours = make_pixels(rgba8_pixels, {512, 512});
  make_buffer(GL_ARRAY_BUFFER, offset == 0 ? nullptr : colours.data(), colours.size(), GL_DYNAMIC_DRAW);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, reinterpret_cast<void*>(offset));
  glViewport(0, 0, 6, 6);
  return {[=](int) {
    for (size_t quad = 0; quad < 64; ++quad) {
      glBufferSubData(GL_ARRAY_BUFFER, offset, 16, &colours[16 * quad]);
      glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, nullptr);
    }
  }};
}

}  // namespace

void add_buffer_cases(Catalog& catalog) {
  for (const Update& update : updates) {
    // Writing through a persistent mapping makes no call at all.
    if (!update.is_persistent)
      catalog.add("buffer", update.name, update.needs,
                  [&](const Stage& stage) { return update_trial(update, stage, false); });
    catalog.add("stream", update.name, update.needs,
                [&](const Stage& stage) { return update_trial(update, stage, true); });
  }
  catalog.add_small("stream", "rewrite_start", Needs::any, [](const Stage&) { return rewrite_trial(0); });
  catalog.add_small("stream", "rewrite_middle", Needs::any, [](const Stage&) { return rewrite_trial(4096); });
}

}  // namespace tessera::sweep
