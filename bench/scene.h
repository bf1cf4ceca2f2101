#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>

#include "cli/kit/headless_context.h"
#include "cli/kit/target.h"

namespace tessera::bench {

using namespace kit;

constexpr float frames_per_second = 30;

struct Setup {
  const Target& canvas;  // RGBA8. Each frame has to end up here.
  float detail = 1;      // Below 1, a scene has fewer objects and smaller textures, so that tests are quick.

  int count(int full) const { return std::max(1, static_cast<int>(static_cast<float>(full) * detail)); }
  // The side of a square whose area goes with the detail.
  int side(int full) const { return std::max(4, static_cast<int>(static_cast<float>(full) * glm::sqrt(detail))); }
};

// A scene has the context to itself, and its picture depends on nothing but the time.
class Scene {
 public:
  explicit Scene(const Setup& setup) : canvas_(setup.canvas) {}
  virtual ~Scene() = default;
  virtual void draw(float seconds) = 0;

 protected:
  mat4 lens() const { return glm::perspective(glm::radians(50.0f), canvas_.size().aspect(), 0.1f, 100.0f); }
  // These look at the origin.
  static mat4 view_from(const vec3& eye) { return glm::lookAt(eye, vec3(0), vec3(0, 1, 0)); }
  mat4 camera(const vec3& eye) const { return lens() * view_from(eye); }
  static vec3 orbit(float angle, float radius, float height) {
    return {radius * glm::sin(angle), height, radius * glm::cos(angle)};
  }

  const Target& canvas_;
};

using MakeScene = std::unique_ptr<Scene>(const Setup&);
MakeScene make_shared_memory, make_images, make_atomics;
MakeScene make_layers, make_objects, make_big_mesh, make_small_draws, make_shadows, make_raymarch, make_tiny,
    make_volume, make_deferred, make_particles, make_lines, make_points, make_upload, make_interface, make_terrain,
    make_feedback, make_indirect, make_display_lists, make_immediate_mode;

struct SceneInfo {
  std::string_view name;
  Size size;
  MakeScene* make;
  std::string_view description;
  Profile profile = Profile::core;
  Target::Depth depth = Target::Depth::buffer;
};

std::span<const SceneInfo> all_scenes();

}  // namespace tessera::bench
