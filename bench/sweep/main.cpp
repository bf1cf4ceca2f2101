// tessera-sweep-INTERFACE PROFILE: times small cases of plain OpenGL, on whichever driver the environment picks. It
// obeys the commands of tools/sweep/player.py, one on each line of standard input.
#include <time.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

#include "bench/picture_difference.h"
#include "bench/report.h"
#include "bench/sweep/case.h"

namespace tessera::sweep {
namespace {

using bench::report;
using kit::Picture;

// Odd, so that neither is whole tiles or vectors. The large one fits the screen of tools/displays.py.
constexpr Size small_size = {19, 13}, large_size = {787, 593};
constexpr int most_rounds = 4;

void check_errors() {
  if (const GLenum error = glGetError()) throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
}

struct Timer {
  clockid_t clock;
  double budget;  // Milliseconds for all rounds.

  double now() const {
    timespec time;
    clock_gettime(clock, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
  }

  // Milliseconds a step, in the quickest round. A round that is too short only tells how many steps to take.
  double time(const Trial& trial) const {
    double best = INFINITY, spent = 0;
    for (int turn = 1, steps = 1, round = 0; round < 2 || (round < most_rounds && spent < budget);) {
      const double start = now();
      for (int i = 0; i < steps; ++i) {
        trial.step(turn++);
        glFinish();
      }
      const double taken = now() - start, wanted = budget / most_rounds;
      spent += taken;
      best = std::min(best, taken / steps);
      if (taken < wanted / 2) {
        steps = static_cast<int>(std::ceil(wanted / best));
      } else {
        ++round;
      }
    }
    return best;
  }
};

class Player {
 public:
  explicit Player(Profile profile) : catalog_(profile) {
    for (const auto add : {add_format_cases, add_transfer_cases, add_layer_cases, add_sampling_cases,
                           add_fragment_cases, add_geometry_cases, add_shader_cases, add_call_cases, add_buffer_cases,
                           add_legacy_cases, add_legacy_call_cases, add_scaling_cases}) {
      add(catalog_);
    }
  }

  void obey(const std::string& command, const std::string& argument) {
    if (command == "list") {
      for (const Case& each : catalog_.cases()) report("case", each.name);
    } else if (command == "clock") {
      timer_.clock = argument == "cpu" ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
    } else if (command == "budget") {
      timer_.budget = std::stod(argument);
    } else if (command == "time") {
      time(argument);
    } else if (command == "png") {
      kit::write_png(picture_, argument);
    } else if (command == "save") {
      require(std::ofstream(argument).write(bytes_of(picture_), std::ssize(picture_.bytes)).good(),
              "cannot save the picture");
    } else if (command == "compare") {
      Picture saved(picture_.size);
      require(std::ifstream(argument).read(bytes_of(saved), std::ssize(saved.bytes)).good(), "cannot read the picture");
      bench::report_difference(saved, picture_);
    } else {
      throw std::runtime_error("there is no command " + command);
    }
  }

 private:
  static char* bytes_of(Picture& picture) { return reinterpret_cast<char*>(picture.bytes.data()); }

  void time(const std::string& name) {
    const auto found = std::ranges::find(catalog_.cases(), name, &Case::name);
    require(found != catalog_.cases().end(), "there is no such case");
    const Size size = found->is_large ? large_size : small_size;
    const std::unique_ptr<Window> window = open_window(catalog_.profile(), size);
    window->make_current();
    report("renderer", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    report("version", reinterpret_cast<const char*>(glGetString(GL_VERSION)));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glViewport(0, 0, size.width, size.height);
    glClearColor(0.25f, 0.375f, 0.625f, 0.75f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);

    const Trial trial = found->set_up({*window, catalog_.profile(), size, found->is_large});
    trial.step(0);  // Compiles whatever the case needs.
    glFinish();
    check_errors();
    const double milliseconds = timer_.time(trial);
    trial.step(0);
    take_picture(trial, size);
    check_errors();
    report("milliseconds", milliseconds);
  }

  void take_picture(const Trial& trial, Size size) {
    if (trial.show) trial.show();
    picture_ = Picture(size);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture_.bytes.data());
  }

  Catalog catalog_;
  Timer timer_{CLOCK_MONOTONIC, 10};
  Picture picture_{small_size};
};

}  // namespace
}  // namespace tessera::sweep

int main(int argc, char** argv) {
  using namespace tessera::sweep;
  const std::string profile = argc == 2 ? argv[1] : "";
  if (profile != "core" && profile != "compatibility" && profile != "es") {
    std::cerr << "usage: " << argv[0] << " core|compatibility|es, with commands from scripts/sweep on standard input\n";
    return 2;
  }
  Player player(profile == "es" ? Profile::es : profile == "core" ? Profile::core : Profile::compatibility);
  for (std::string command, argument; std::cin >> command && std::getline(std::cin, argument);) {
    try {
      player.obey(command, argument.erase(0, 1));
    } catch (const std::exception& error) {
      report("error", error.what());
    }
    report("done", command);
  }
}
