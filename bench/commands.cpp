#include "bench/commands.h"

#include <fmt/core.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdio>
#include <stdexcept>

#include "bench/picture_difference.h"
#include "bench/report.h"
#include "bench/scene.h"
#include "cli/kit/headless_context.h"
#include "cli/kit/stopwatch.h"

namespace tessera::bench {
namespace {

// Warming up repeats the frames that get timed, so that no driver meets new state while on the clock.
constexpr int frames_in_warm_up_cycle = 60;
constexpr int saved_frame = 10;

const SceneInfo& find_scene(const std::string& name) {
  const auto found = std::ranges::find(all_scenes(), name, &SceneInfo::name);
  if (found == all_scenes().end()) throw std::runtime_error(fmt::format("there is no scene '{}'; try 'list'", name));
  return *found;
}

// Draws a scene's frames and reads each one back.
class Player {
 public:
  Player(const SceneInfo& info, Size size, float detail)
      : canvas_(Target::with_renderbuffers(size, GL_RGBA8, 0, info.depth)),
        scene_(info.make({canvas_, detail})),
        picture_(size) {}

  const Picture& play(int frame) {
    scene_->draw(static_cast<float>(frame) / frames_per_second);
    canvas_.read(picture_);
    return picture_;
  }

  // These return milliseconds a frame.
  double time_round(int frames) {
    const Stopwatch watch;
    for (int frame = 0; frame < frames; ++frame) play(frame);
    return watch.milliseconds() / frames;
  }
  double warm_up(double seconds) {
    const Stopwatch whole;
    double last = 0;
    for (int frame = 0; whole.milliseconds() < 1000 * seconds; ++frame) {
      const Stopwatch one;
      play(frame % frames_in_warm_up_cycle);
      last = one.milliseconds();
    }
    return last;
  }

 private:
  Target canvas_;
  std::unique_ptr<Scene> scene_;
  Picture picture_;
};

}  // namespace

void list_scenes() {
  for (const SceneInfo& info : all_scenes()) {
    fmt::print("{:<11} {:<10} {}\n", info.name, fmt::format("{}x{}", info.size.width, info.size.height),
               info.description);
  }
}

void run_scene(const RunOptions& options) {
  const SceneInfo& info = find_scene(options.scene);
  const Size size = options.size.empty() ? info.size : parse_size(options.size);
  const HeadlessContext context(info.profile);
  report("renderer", context.gl_string(GL_RENDERER));
  report("version", context.gl_string(GL_VERSION));
  Player player(info, size, options.detail);
  report("first_frame_ms", player.time_round(1));
  report("warm_frame_ms", player.warm_up(options.warm_up_seconds));
  if (options.paced) {
    for (int frames = 0; std::scanf("%9d", &frames) == 1 && frames > 0;) report("frame_ms", player.time_round(frames));
  } else {
    report("frame_ms", player.time_round(options.frames));
  }
  if (!options.png.empty()) {
    const Picture& picture = player.play(saved_frame);
    write_png(picture, options.png);
    report("pixel_hash", fmt::format("{:016x}", XXH3_64bits(picture.bytes.data(), picture.bytes.size())));
  }
  context.check_errors();
}

void compare_pictures(const std::string& first_path, const std::string& second_path) {
  report_difference(read_png(first_path), read_png(second_path));
}

}  // namespace tessera::bench
