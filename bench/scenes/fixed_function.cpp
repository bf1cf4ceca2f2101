// Scenes in the style of OpenGL 1.x, as CAD and simulation programs still write it.
#include <glm/gtc/type_ptr.hpp>

#include "bench/assets.h"
#include "bench/scene.h"
#include "cli/kit/random.h"

namespace tessera::bench {
namespace {

void send_vertex(const Vertex& vertex) {
  glNormal3fv(&vertex.normal.x);
  glTexCoord2fv(&vertex.uv.x);
  glVertex3fv(&vertex.position.x);
}

GLuint compile_list(const Geometry& geometry) {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glBegin(GL_TRIANGLES);
  for (const uint32_t index : geometry.indices) send_vertex(geometry.vertices[index]);
  glEnd();
  glEndList();
  return list;
}

// Two lights, a shiny material that takes the current colour, and a texture that modulates it.
class FixedFunctionScene : public Scene {
 protected:
  explicit FixedFunctionScene(const Setup& setup) : Scene(setup) {
    const vec4 white(1), blue(0.2f, 0.3f, 0.6f, 1);
    make_texture(colour_pattern(setup.side(256), 1), GL_LINEAR_MIPMAP_LINEAR);
    glLightfv(GL_LIGHT1, GL_DIFFUSE, &blue.x);
    glMaterialfv(GL_FRONT, GL_SPECULAR, &white.x);
    glMaterialf(GL_FRONT, GL_SHININESS, 30);
    for (const GLenum feature :
         {GL_DEPTH_TEST, GL_CULL_FACE, GL_LIGHTING, GL_LIGHT0, GL_LIGHT1, GL_COLOR_MATERIAL, GL_NORMALIZE}) {
      glEnable(feature);
    }
  }

  void begin_frame(const vec3& eye) const {
    const vec4 to_sun(0.5f, 0.8f, 0.4f, 0), lamp(-4, 2, 3, 1);
    canvas_.clear({0.15f, 0.18f, 0.25f, 1});
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(glm::value_ptr(lens()));
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(glm::value_ptr(view_from(eye)));
    glLightfv(GL_LIGHT0, GL_POSITION, &to_sun.x);
    glLightfv(GL_LIGHT1, GL_POSITION, &lamp.x);
  }
};

class DisplayLists final : public FixedFunctionScene {
 public:
  explicit DisplayLists(const Setup& setup) : FixedFunctionScene(setup), count_(setup.count(600)) {}

  void draw(float seconds) override {
    begin_frame(orbit(0.3f * seconds, 14, 5));
    Random random(1);
    for (int i = 0; i < count_; ++i) {
      const vec3 place = random.between({-8, -3, -8}, {8, 3, 8}), colour = random.between(vec3(0.3f), vec3(1));
      (i % 2 == 0 ? glEnable : glDisable)(GL_TEXTURE_2D);
      glColor3fv(&colour.x);
      glPushMatrix();
      glTranslatef(place.x, place.y, place.z);
      glRotatef(40 * seconds + static_cast<float>(i), colour.x, colour.y, colour.z);
      glScalef(0.5f, 0.5f, 0.5f);
      glCallList(lists_[i % std::size(lists_)]);
      glPopMatrix();
    }
  }

 private:
  int count_;
  GLuint lists_[3] = {compile_list(sphere(24, 16)), compile_list(torus(32, 12, 0.3f)), compile_list(cube())};
};

// A sheet of water, sent anew for each frame in short strips.
class ImmediateMode final : public FixedFunctionScene {
 public:
  explicit ImmediateMode(const Setup& setup) : FixedFunctionScene(setup), side_(setup.side(256)) {
    glEnable(GL_TEXTURE_2D);
  }

  void draw(float seconds) override {
    constexpr int quads_in_strip = 16;
    begin_frame(orbit(0.2f * seconds, 7, 5));
    std::vector<vec2> waves;  // The height and slope of each row, and of each column.
    for (int i = 0; i <= side_; ++i) {
      const float phase = 20 * fraction(i) + 2 * seconds;
      waves.emplace_back(0.2f * glm::sin(phase), 0.4f * glm::cos(phase));
    }
    for (int row = 0; row < side_; ++row) {
      for (int first = 0; first < side_; first += quads_in_strip) {
        glBegin(GL_QUAD_STRIP);
        for (int column = first; column <= std::min(first + quads_in_strip, side_); ++column) {
          send_point(waves, column, row);
          send_point(waves, column, row + 1);
        }
        glEnd();
      }
    }
  }

 private:
  float fraction(int index) const { return static_cast<float>(index) / static_cast<float>(side_); }

  void send_point(const std::vector<vec2>& waves, int column, int row) const {
    const vec2 uv(fraction(column), fraction(row));
    const float height = waves[column].x + waves[row].x;
    glColor3f(0.6f + height, 0.8f, 1);
    send_vertex({.position = {10 * uv.x - 5, height, 10 * uv.y - 5},
                 .normal = {-waves[column].y, 1, -waves[row].y},
                 .uv = 4.0f * uv});
  }

  int side_;
};

}  // namespace

std::unique_ptr<Scene> make_display_lists(const Setup& setup) { return std::make_unique<DisplayLists>(setup); }
std::unique_ptr<Scene> make_immediate_mode(const Setup& setup) { return std::make_unique<ImmediateMode>(setup); }

}  // namespace tessera::bench
