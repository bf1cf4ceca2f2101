#include "wayland/weston.h"

#include <fcntl.h>
#include <png.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wayland-client.h>

#include <csignal>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <utility>

namespace tessera::test {

namespace fs = std::filesystem;

Weston::Weston() {
  std::string name = fs::temp_directory_path() / "tessera-weston-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot make a folder for Weston");
  folder_ = name;
  for (const char* variable : {"XDG_RUNTIME_DIR", "XDG_PICTURES_DIR"}) setenv(variable, name.c_str(), 1);
  setenv("WAYLAND_DISPLAY", "test", 1);
  unsetenv("WAYLAND_SOCKET");
  const std::string size = std::to_string(screen_size);
  const std::string settings = folder_ / "weston.ini";
  std::ofstream(settings) << "[shell]\nstartup-animation=none\npanel-position=none\n[input-method]\npath=\n";
  // Weston must not outlive a test that crashes.
  process_ = start({"setpriv", "--pdeathsig=KILL", "weston", "--backend=headless-backend.so", "--use-pixman", "--debug",
                    "--config", settings.c_str(), "--socket=test", "--log=weston.log", "--width", size.c_str(),
                    "--height", size.c_str()});
  wl_display* display = nullptr;
  while (!(display = wl_display_connect(nullptr))) {
    if (waitpid(process_, nullptr, WNOHANG) != 0) throw std::runtime_error("Weston failed: see its log in " + name);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  wl_display_disconnect(display);
}

Weston::~Weston() {
  stop();
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void Weston::stop() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

std::vector<Rgba8> Weston::screenshot() const {
  waitpid(start({"weston-screenshooter"}), nullptr, 0);
  for (const fs::path& file : fs::directory_iterator(folder_)) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (file.extension() != ".png" || !png_image_begin_read_from_file(&image, file.c_str())) continue;
    image.format = PNG_FORMAT_RGBA;
    std::vector<Rgba8> pixels(size_t{image.width} * image.height);
    png_image_finish_read(&image, nullptr, pixels.data(), -static_cast<int>(PNG_IMAGE_ROW_STRIDE(image)), nullptr);
    fs::remove(file);
    return pixels;
  }
  throw std::runtime_error("weston-screenshooter made no picture");
}

pid_t Weston::start(std::vector<const char*> command) const {
  command.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder_.c_str());
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "errors.log", O_WRONLY | O_CREAT | O_APPEND, 0600);
  pid_t process = 0;
  const int error = posix_spawnp(&process, command[0], &actions, nullptr, const_cast<char**>(command.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
  return process;
}

}  // namespace tessera::test
