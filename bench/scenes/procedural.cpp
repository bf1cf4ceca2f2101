// Scenes whose cost is a loop in the fragment shader.
#include "bench/assets.h"
#include "bench/scene.h"

namespace tessera::bench {
namespace {

constexpr const char* ray_camera = R"(
    uniform vec3 eye;
    uniform float aspect, time;
    in vec2 uv;
    out vec4 colour;
    vec3 view_ray() {
      vec3 forward = normalize(-eye), right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
      vec2 at = (uv * 2.0 - 1.0) * vec2(aspect, 1.0);
      return normalize(2.0 * forward + at.x * right + at.y * cross(right, forward));
    })";

constexpr const char* raymarch_shader = R"(
    float smooth_min(float a, float b, float k) {
      float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
      return mix(b, a, h) - k * h * (1.0 - h);
    }
    float field(vec3 p) {
      float ball = length(p - vec3(0.0, 0.4 * sin(2.0 * time), 0.0)) - 0.7;
      float ring = length(vec2(length(p.xz) - 1.3, p.y - 0.12 * sin(2.0 * p.x + time))) - 0.22;
      vec3 cell = vec3(mod(p.x, 4.0) - 2.0, p.y + 0.7, mod(p.z, 4.0) - 2.0);
      float boxes = length(max(abs(cell) - 0.3, 0.0)) - 0.08;
      return min(smooth_min(ball, ring, 0.5), min(boxes, p.y + 1.0));
    }
    vec3 normal_at(vec3 p) {
      const vec2 e = vec2(0.002, -0.002);
      return normalize(e.xyy * field(p + e.xyy) + e.yyx * field(p + e.yyx) + e.yxy * field(p + e.yxy) +
                       e.xxx * field(p + e.xxx));
    }
    float soft_shadow(vec3 p, vec3 to_light) {
      float lit = 1.0, t = 0.05;
      for (int i = 0; i < 24; ++i) {
        float d = field(p + t * to_light);
        lit = min(lit, 10.0 * d / t);
        t += clamp(d, 0.03, 0.4);
        if (lit < 0.005 || t > 5.0) break;
      }
      return clamp(lit, 0.0, 1.0);
    }
    void main() {
      vec3 ray = view_ray();
      vec3 light = vec3(0.6, 0.72, 0.9) - 0.5 * ray.y;
      float t = 0.0;
      for (int i = 0; i < 96; ++i) {
        float d = field(eye + t * ray);
        if (d < 0.001 * t || t > 30.0) break;
        t += d;
      }
      if (t <= 30.0) {
        vec3 p = eye + t * ray, n = normal_at(p), to_light = normalize(vec3(0.6, 0.7, 0.4));
        vec3 albedo = 0.5 + 0.3 * cos(2.0 * p.y + vec3(0.0, 1.0, 2.0));
        float sun = max(dot(n, to_light), 0.0) * soft_shadow(p + 0.02 * n, to_light);
        float highlight = pow(max(dot(reflect(ray, n), to_light), 0.0), 24.0);
        light = mix(light, albedo * (0.15 + 0.1 * n.y) + (albedo + highlight) * sun, exp(-0.004 * t * t));
      }
      colour = vec4(sqrt(light), 1.0);
    })";

constexpr const char* volume_shader = R"(
    uniform sampler3D density;
    uniform sampler2D transfer;
    void main() {
      const float stride = 1.0 / 48.0;
      vec3 ray = view_ray();
      vec3 low = (-1.0 - eye) / ray, high = (1.0 - eye) / ray;
      vec3 near = min(low, high), far = max(low, high);
      float end = min(far.x, min(far.y, far.z));
      vec4 sum = vec4(0.0);
      for (float t = max(near.x, max(near.y, near.z)); t < end && sum.a < 0.98; t += stride) {
        float value = texture(density, (eye + t * ray) * 0.5 + 0.5).r;
        vec4 matter = texture(transfer, vec2(value, 0.5));
        sum += (1.0 - sum.a) * matter.a * vec4(matter.rgb, 1.0);
      }
      colour = vec4(sum.rgb + (1.0 - sum.a) * vec3(0.05, 0.06, 0.1), 1.0);
    })";

class RayScene : public Scene {
 public:
  RayScene(const Setup& setup, const char* shader, float distance)
      : Scene(setup), program_({ScreenTriangle::vertex_shader}, {ray_camera, shader}), distance_(distance) {
    program_.use();
  }

  void draw(float seconds) override {
    canvas_.bind();
    program_.set("eye", orbit(0.6f + 0.3f * seconds, distance_, 0.4f * distance_));
    program_.set("aspect", canvas_.size().aspect());
    program_.set("time", seconds);
    screen_.draw();
  }

 protected:
  Program program_;

 private:
  ScreenTriangle screen_;
  float distance_;
};

class Volume final : public RayScene {
 public:
  explicit Volume(const Setup& setup) : RayScene(setup, volume_shader, 3.2f) {
    const GLuint density = make_density(setup.side(128)), transfer = make_transfer_function();
    program_.bind_texture("density", 0, density, GL_TEXTURE_3D);
    program_.bind_texture("transfer", 1, transfer);
  }

 private:
  static GLuint make_density(int side) {
    std::vector<uint8_t> voxels;
    for (int i = 0; i < side * side * side; ++i) {
      const vec3 at = vec3(glm::ivec3(i % side, i / side % side, i / (side * side))) / static_cast<float>(side);
      const float cloud = 0.65f * noise(6.0f * at, 6, 1) + 0.35f * noise(17.0f * at, 17, 2);
      const float falloff = glm::clamp(2.4f - 4 * glm::length(at - 0.5f), 0.0f, 1.0f);
      voxels.push_back(static_cast<uint8_t>(255 * cloud * falloff));
    }
    const GLuint texture = generate(glGenTextures);
    glBindTexture(GL_TEXTURE_3D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, side, side, side, 0, GL_RED, GL_UNSIGNED_BYTE, voxels.data());
    set_sampling(GL_TEXTURE_3D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return texture;
  }

  static GLuint make_transfer_function() {
    Picture ramp({256, 1});
    for (size_t i = 0; i < 256; ++i) {
      const float value = static_cast<float>(i) / 255, hot = glm::smoothstep(0.45f, 0.7f, value);
      const vec4 matter = glm::mix(vec4(0.2f, 0.5f, 1, 0.04f * value), vec4(1, 0.75f, 0.3f, 0.25f), hot);
      for (int channel = 0; channel < 4; ++channel) {
        ramp.bytes[4 * i + channel] = static_cast<uint8_t>(255 * matter[channel]);
      }
    }
    const GLuint texture = make_texture(ramp, GL_LINEAR);
    set_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    return texture;
  }
};

}  // namespace

std::unique_ptr<Scene> make_raymarch(const Setup& setup) {
  return std::make_unique<RayScene>(setup, raymarch_shader, 4.0f);
}
std::unique_ptr<Scene> make_volume(const Setup& setup) { return std::make_unique<Volume>(setup); }

}  // namespace tessera::bench
