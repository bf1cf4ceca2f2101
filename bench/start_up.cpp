// What a short-lived program waits for: a context, new programs and their first pixels.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>

#include "bench/assets.h"
#include "bench/commands.h"
#include "bench/report.h"
#include "cli/kit/headless_context.h"
#include "cli/kit/stopwatch.h"
#include "cli/kit/target.h"

namespace tessera::bench {
namespace {

constexpr Size small_frame = {128, 128};

// Each number gives other code, so that no cache of shaders or kernels can serve it.
std::string lit_main(int number) {
  return fmt::format(R"(
      uniform sampler2D albedo;
      out vec4 color;
      void main() {{
        vec3 n = normalize(world_normal), to_eye = normalize(eye - world_position);
        vec3 base = tint * texture(albedo, surface_uv * 2.0).rgb;
        color = vec4(0.2 * base + 3.0 * ggx(n, to_eye, normalize(vec3(1, 2, 3)), base, 0.4 + {}e-4, 0.1), 1);
      }})",
                     number);
}

// A lit, textured sphere.
class SmallFrame {
 public:
  // From source to pixels.
  void draw_with_new_program(int number) {
    const std::string own_vertex_code = fmt::format("\nconst int program_number = {};", number);
    const Program program({vertex_inputs, surface_vertex_shader, own_vertex_code.c_str()},
                          {surface_inputs, ggx_lighting, lit_main(number).c_str()});
    const vec3 eye(0, 0, 3);
    program.use();
    program.set("model", mat4(1));
    program.set("view_projection",
                glm::perspective(0.9f, 1.0f, 0.1f, 10.0f) * glm::lookAt(eye, vec3(0), vec3(0, 1, 0)));
    program.set("eye", eye);
    program.set("tint", vec3(1));
    program.bind_texture("albedo", 0, texture_);
    canvas_.clear(vec4(0, 0, 0, 1));
    glEnable(GL_DEPTH_TEST);
    sphere_.draw();
    canvas_.read(picture_);
  }

  const Picture& picture() const { return picture_; }

 private:
  Target canvas_ = Target::with_renderbuffers(small_frame, GL_RGBA8);
  Mesh sphere_{sphere(24, 12)};
  GLuint texture_ = make_texture(colour_pattern(32, 1), GL_LINEAR_MIPMAP_LINEAR);
  Picture picture_{small_frame};
};

// getrusage would count the memory of the process that started this one too.
double peak_resident_mebibytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes / 1024;
}

// Functions of ten lines, of which main calls each once.
std::string long_shader(int lines) {
  std::string functions = "in vec2 uv; uniform vec4 weights[8]; out vec4 color;\n";
  std::string calls;
  for (int i = 0; i < lines / 10; ++i) {
    functions += fmt::format(R"(vec4 step{0}(vec4 value) {{
        vec4 weight = weights[{1}];
        float along = dot(value, weight) + {0}.5;
        if (along > weight.w)
          value.xy += weight.zw * uv;
        else
          value = mix(value, weight, 0.25);
        return value.yzwx * fract(along);
      }}
      )",
                             i, i % 8);
    calls += fmt::format("value = step{}(value);\n", i);
  }
  return functions + "void main() { vec4 value = uv.xyxy;\n" + calls + "color = value; }";
}

}  // namespace

void time_start_up(int programs, const std::string& png) {
  const HeadlessContext context;
  SmallFrame frame;
  frame.draw_with_new_program(0);
  // On the monotonic clock, which the process that started this one shares.
  report("first_pixels_at_ns", std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1));
  report("resident_mib", peak_resident_mebibytes());
  report("renderer", context.gl_string(GL_RENDERER));
  std::vector<double> times;
  for (int number = 1; number <= programs; ++number) {
    const Stopwatch watch;
    frame.draw_with_new_program(number);
    times.push_back(watch.milliseconds());
  }
  std::ranges::sort(times);
  if (!times.empty()) report("new_program_ms", times[times.size() / 2]);
  if (!png.empty()) write_png(frame.picture(), png);
  context.check_errors();
}

void time_compile(int lines) {
  const HeadlessContext context;
  report("renderer", context.gl_string(GL_RENDERER));
  const std::string source = long_shader(lines);
  const Stopwatch watch;
  const Program program({ScreenTriangle::vertex_shader}, {source.c_str()});
  report("compile_ms", watch.milliseconds());
  context.check_errors();
}

}  // namespace tessera::bench
