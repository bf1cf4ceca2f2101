// tessera-demo OUTPUT SIZE FRAMES, which `tessera demo` starts with the driver selected.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/demo/still_life.h"
#include "cli/kit/headless_context.h"
#include "cli/kit/stopwatch.h"

namespace tessera::cli {
namespace {

void render_demo(const DemoOptions& options) {
  constexpr float seconds_per_frame = 1.0f / 30;
  kit::Picture picture(kit::parse_size(options.size));
  const kit::HeadlessContext context;
  fmt::print("Rendering {} with {}\n", options.size, context.gl_string(GL_RENDERER));
  StillLife scene(picture.size);
  std::vector<double> times;
  for (int frame = 1 - options.frames; frame <= 0; ++frame) {
    const kit::Stopwatch watch;
    scene.draw(static_cast<float>(frame) * seconds_per_frame, picture);
    times.push_back(watch.milliseconds());
  }
  context.check_errors();
  kit::write_png(picture, options.output);

  fmt::print("First frame: {:.0f} ms, while its shaders were being compiled\n", times.front());
  if (times.size() > 1) {
    std::sort(times.begin() + 1, times.end());
    fmt::print("Later frames: {:.0f} ms each (median of {})\n", times[(times.size() + 1) / 2], times.size() - 1);
  }
  fmt::print("Wrote {}\n", options.output);
}

}  // namespace
}  // namespace tessera::cli

int main(int argc, char** argv) {
  try {
    if (argc != 4) throw std::runtime_error("this program is started by tessera demo");
    tessera::cli::render_demo({argv[1], argv[2], std::max(std::stoi(argv[3]), 1)});
    return 0;
  } catch (const std::exception& error) {
    tessera::log_message(tessera::printable(error.what()));
    return 1;
  }
}
