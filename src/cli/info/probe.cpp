#include "cli/info/probe.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>

#include "cli/info/trials.h"

namespace tessera::cli {
namespace {

constexpr unsigned most_seconds = 60;
constexpr std::string_view result_lead = "result: ";  // Drivers print things too.
constexpr std::string_view message_lead = "tessera: ";

struct Outcome {
  std::string output;
  int status = 0;
};

Outcome spawn_probe(const std::string& name) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) posix_spawn_file_actions_adddup2(&files, ends[1], stream);
  const char* arguments[] = {"tessera", "probe", name.c_str(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, "/proc/self/exe", &files, nullptr, const_cast<char**>(arguments), environ);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);

  Outcome outcome;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;) {
    outcome.output.append(block.data(), size);
  }
  close(ends[0]);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  waitpid(child, &outcome.status, 0);
  return outcome;
}

std::string describe_end(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("it ended the process, with status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGALRM) return fmt::format("it gave no answer in {} seconds", most_seconds);
  return fmt::format("it crashed ({})", strsignal(WTERMSIG(status)));
}

}  // namespace

Json run_probe(const std::string& name) {
  try {
    const Outcome outcome = spawn_probe(name);
    std::string error;
    std::istringstream lines(outcome.output);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with(result_lead)) return Json::parse(line.substr(result_lead.size()));
      if (line.starts_with(message_lead) && error.empty()) error = line.substr(message_lead.size());
    }
    return {{"error", error.empty() ? describe_end(outcome.status) : error}};
  } catch (const std::system_error& error) {
    return {{"error", error.what()}};
  }
}

int serve_probe(const std::string& name) {
  const std::map<std::string, Json (*)()> trials = {
      {"manifests", try_manifests},     {"egl", try_default_display},
      {"egl-device", try_first_device}, {"glx", try_glx},
      {"osmesa", try_osmesa},           {"libraries", try_libraries},
      {"tessera", try_tessera},         {"compiler", try_compiler},
  };
  if (!trials.contains(name)) throw std::runtime_error("probe is only for the use of tessera info");
  alarm(most_seconds);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  Json result;
  try {
    result = trials.at(name)();
  } catch (const std::runtime_error& error) {
    result = {{"error", error.what()}};
  }
  fmt::print("\n{}{}\n", result_lead, to_text(result, -1));
  std::fflush(stdout);
  _exit(0);  // Some drivers crash as they are unloaded.
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace tessera::cli
