// A desktop of windows, drawn as a toolkit draws it: axis-aligned quads from a vertex buffer that is filled anew for
// each frame, with premultiplied alpha, a scissor for each pane and no depth buffer. Colours are uniforms, as in a
// compositor, which suits llvmpipe better than a colour in each vertex.
#include <cstddef>
#include <vector>

#include "bench/assets.h"
#include "bench/scene.h"
#include "cli/kit/random.h"

namespace tessera::bench {
namespace {

constexpr const char* vertex_shader = R"(
    layout(location = 0) in vec2 position;
    layout(location = 1) in vec2 uv;
    uniform vec2 screen;
    out vec2 at;
    void main() {
      at = uv;
      gl_Position = vec4((position / screen * 2.0 - 1.0) * vec2(1, -1), 0, 1);
    })";

constexpr const char* fragment_shader = R"(
    uniform sampler2D image;
    uniform vec4 tint;
    in vec2 at;
    out vec4 colour;
    void main() { colour = texture(image, at) * tint; })";

// In pixels from the top left, or in the coordinates of a texture.
struct Box {
  vec2 corner;
  vec2 size;
};

constexpr int atlas_side = 256;
constexpr int cell_side = 16;
constexpr int cells_across = atlas_side / cell_side;
constexpr vec2 glyph_size{8, 14};
constexpr Box whole_texture{{0, 0}, {1, 1}};

Box atlas_cell(int index, const vec2& size) {
  return {vec2(index % cells_across, index / cells_across) / float{cells_across}, size / float{atlas_side}};
}

// Cell 0 is white. Each of the others holds a few soft strokes, which stand for a letter.
Picture glyph_atlas() {
  Picture atlas({atlas_side, atlas_side});
  Random random(7);
  for (int cell = 0; cell < cells_across * cells_across; ++cell) {
    vec2 joints[4];
    for (vec2& joint : joints) joint = vec2(random.between({1.5f, 2.5f, 0}, {6.5f, 12.5f, 0}));
    for (int texel = 0; texel < cell_side * cell_side; ++texel) {
      const glm::ivec2 in_cell(texel % cell_side, texel / cell_side);
      float ink = cell == 0 ? 1 : 0;
      for (int stroke = 0; stroke < 3; ++stroke) {
        const vec2 along = joints[stroke + 1] - joints[stroke], offset = vec2(in_cell) + 0.5f - joints[stroke];
        const vec2 nearest = along * glm::clamp(glm::dot(offset, along) / glm::dot(along, along), 0.0f, 1.0f);
        ink = glm::clamp(1.1f - glm::distance(offset, nearest), ink, 1.0f);
      }
      const glm::ivec2 at = glm::ivec2(cell % cells_across, cell / cells_across) * cell_side + in_cell;
      std::fill_n(&atlas.bytes[size_t{4} * (at.y * atlas_side + at.x)], 4, static_cast<uint8_t>(255 * ink));
    }
  }
  return atlas;
}

// Collects quads, and draws each run of them that shares a texture, a colour and a scissor with one call.
class Painter {
 public:
  Painter() {
    glBindVertexArray(generate(glGenVertexArrays));
    glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Corner), nullptr);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof(Corner), reinterpret_cast<void*>(offsetof(Corner, uv)));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  }

  void begin_run(GLuint texture, const Box& clip, const vec4& colour = vec4(1), bool blends = true) {
    runs_.push_back(
        {texture, clip, vec4(vec3(colour) * colour.a, colour.a), blends, static_cast<GLint>(corners_.size())});
  }

  void add(const Box& box, const Box& source) {
    for (const vec2 step : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1)}) {
      corners_.push_back({box.corner + step * box.size, source.corner + step * source.size});
    }
    runs_.back().count += 6;
  }

  void flush(Size screen) {
    program_.use();
    program_.set("screen", vec2(screen.width, screen.height));
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(corners_.size() * sizeof(Corner)), corners_.data(),
                 GL_STREAM_DRAW);
    glEnable(GL_SCISSOR_TEST);
    for (const Run& run : runs_) {
      const glm::ivec2 corner(run.clip.corner), size(run.clip.size);
      glScissor(corner.x, screen.height - corner.y - size.y, size.x, size.y);
      (run.blends ? glEnable : glDisable)(GL_BLEND);
      program_.set("tint", run.tint);
      glBindTexture(GL_TEXTURE_2D, run.texture);
      glDrawArrays(GL_TRIANGLES, run.first, run.count);
    }
    glDisable(GL_SCISSOR_TEST);
    corners_.clear();
    runs_.clear();
  }

 private:
  struct Corner {
    vec2 position;
    vec2 uv;
  };
  struct Run {
    GLuint texture;
    Box clip;
    vec4 tint;
    bool blends;
    GLint first;
    GLsizei count = 0;
  };

  Program program_{{vertex_shader}, {fragment_shader}};
  std::vector<Corner> corners_;
  std::vector<Run> runs_;
};

class Interface final : public Scene {
 public:
  explicit Interface(const Setup& setup)
      : Scene(setup),
        wallpaper_(clamped(colour_pattern(setup.side(1024), 3))),
        icons_(clamped(colour_pattern(atlas_side, 5))),
        glyphs_(clamped(glyph_atlas())) {}

  void draw(float seconds) override {
    canvas_.bind();
    const Box screen{{0, 0}, {canvas_.size().width, canvas_.size().height}};
    painter_.begin_run(wallpaper_, screen, vec4(1), /*blends=*/false);
    painter_.add(screen, whole_texture);
    Random random(11);
    for (int window = 0; window < 8; ++window) {
      const vec2 size = screen.size * vec2(random.between({0.25f, 0.35f, 0}, {0.4f, 0.6f, 0}));
      const vec2 drift = 0.08f * glm::sin(vec2(0.9f, 1.3f) * seconds + static_cast<float>(window));
      const vec2 place = vec2(window % 4, window / 4) * vec2(0.3f, 0.8f) + 0.07f + drift;
      paint_window({glm::round((screen.size - size) * place), glm::round(size)}, screen,
                   seconds * random.between(20, 120));
    }
    painter_.flush(canvas_.size());
  }

 private:
  static constexpr float row_height = 20;

  static GLuint clamped(const Picture& picture) {
    const GLuint texture = make_texture(picture, GL_LINEAR);
    set_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return texture;
  }

  void fill(const Box& box) { painter_.add(box, {vec2(0.5f / atlas_side), vec2(0)}); }

  // Words of random letters.
  void write(vec2 pen, float width, int seed) {
    Random random(seed);
    for (const float end = pen.x + width * random.between(0.5f, 1.1f); pen.x < end; pen.x += glyph_size.x) {
      const auto glyph = static_cast<int>(random.between(-40, cells_across * cells_across));
      if (glyph > 0) painter_.add({pen, glyph_size}, atlas_cell(glyph, glyph_size));
    }
  }

  // A shadow, a title and a list that scrolls, with an icon and a line of text in each row.
  void paint_window(const Box& frame, const Box& screen, float scroll) {
    painter_.begin_run(glyphs_, screen, {0, 0, 0, 0.3f});
    fill({frame.corner + 6.0f, frame.size});
    painter_.begin_run(glyphs_, screen, {0.96f, 0.96f, 0.95f, 1}, /*blends=*/false);
    fill(frame);
    painter_.begin_run(glyphs_, screen, {0.15f, 0.25f, 0.45f, 1}, /*blends=*/false);
    fill({frame.corner, {frame.size.x, row_height}});
    painter_.begin_run(glyphs_, frame);
    write(frame.corner + vec2(8, 3), frame.size.x / 2, 1);

    const Box pane{frame.corner + vec2(4, row_height), glm::max(frame.size - vec2(8, row_height + 4), 0.0f)};
    const auto for_each_row = [&](const auto& paint) {
      for (auto row = static_cast<int>(scroll / row_height);
           static_cast<float>(row) * row_height < scroll + pane.size.y; ++row) {
        paint(row, pane.corner + vec2(0, static_cast<float>(row) * row_height - glm::floor(scroll)));
      }
    };
    painter_.begin_run(glyphs_, pane, {0.2f, 0.4f, 0.8f, 0.12f});
    for_each_row([&](int row, const vec2& corner) {
      if (row % 2 == 0) fill({corner, {pane.size.x, row_height}});
    });
    painter_.begin_run(glyphs_, pane, {0.1f, 0.1f, 0.12f, 1});
    for_each_row([&](int row, const vec2& corner) { write(corner + vec2(24, 3), pane.size.x - 24, row + 2); });
    painter_.begin_run(icons_, pane);
    for_each_row([&](int row, const vec2& corner) {
      painter_.add({corner + 2.0f, vec2(cell_side)}, atlas_cell(row * 37 % 256, vec2(cell_side)));
    });
  }

  Painter painter_;
  GLuint wallpaper_;
  GLuint icons_;
  GLuint glyphs_;
};

}  // namespace

std::unique_ptr<Scene> make_interface(const Setup& setup) { return std::make_unique<Interface>(setup); }

}  // namespace tessera::bench
