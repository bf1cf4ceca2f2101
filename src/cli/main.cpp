// The tessera command. It needs no library but libc, so that it can say which others are missing.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <string_view>

#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/info/probe.h"
#include "cli/manual.h"

namespace {

using namespace tessera::cli;

constexpr const char* program_operands = "[--] PROGRAM [ARGS...]";

struct Options {
  RunOptions run;
  DemoOptions demo;
  bool as_json = false;
  bool clears = false;
  std::string probe;
};

// Catches a forgotten path, before the next option is taken for it.
std::string check_path(const std::string& path) {
  if (!path.empty() && !path.starts_with('-')) return "";
  return fmt::format("it needs a path, but has {}", tessera::in_quotes(path));
}

void define_run(CLI::App& run, RunOptions& options) {
  run.footer(fmt::format("After the options: {}", program_operands));
  run.add_flag("--debug", options.debug, "Print GL errors, failed shaders and warnings about slow paths");
  run.add_flag("--stats", options.stats, "When the program ends, print where the time went");
  run.add_option("--trace", options.trace, "Write a timeline that Perfetto opens")
      ->type_name("FILE")
      ->check(check_path);
  run.add_option("--capture", options.capture, "Save each frame that is presented or read back, as a PNG file")
      ->type_name("DIR")
      ->check(check_path);
}

void define_demo(CLI::App& demo, DemoOptions& options) {
  demo.option_defaults()->always_capture_default();
  demo.add_option("-o,--output", options.output, "The PNG file")->type_name("FILE");
  demo.add_option("--size", options.size, "Its size in pixels")->type_name("WIDTHxHEIGHT");
  demo.add_option("--frames", options.frames, "Frames to draw; the last is saved")
      ->type_name("N")
      ->check(CLI::Range(1, 100000).description(""));
}

void define_commands(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "Tessera " TESSERA_VERSION, "Print the version and exit");
  app.footer("`tessera COMMAND --help` lists a command's options, and `man tessera` the environment variables too.");
  app.require_subcommand(1);
  define_run(*app.add_subcommand("run", "Run a program with Tessera as its only OpenGL"), options.run);
  app.add_subcommand("env", "Print the shell commands that select Tessera, for eval");
  app.add_subcommand("info", "Print what Tessera offers, which driver a program would get now, and what is wrong")
      ->add_flag("--json", options.as_json, "Print it as JSON");
  app.add_subcommand("cache", "Print where compiled shaders are kept, and how much room they take")
      ->add_flag("--clear", options.clears, "Remove them first");
  define_demo(*app.add_subcommand("demo", "Render a scene to a PNG file, and print the time"), options.demo);
  // With no group, these are not listed: they are for `tessera info` and for the build.
  app.add_subcommand("probe")->group("")->add_option("name", options.probe);
  app.add_subcommand("manual")->group("");
}

std::vector<const CLI::App*> listed_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<ManualOption> options_of(const CLI::App& command) {
  std::vector<ManualOption> options;
  for (const CLI::Option* option : command.get_options()) {
    if (command.get_parent() && option == command.get_help_ptr()) continue;
    const bool takes_value = option->get_items_expected_max() > 0;
    const std::string names = option->get_name(/*positional=*/false, /*all_options=*/true);
    const std::string usual = takes_value ? option->get_default_str() : "";
    options.push_back({takes_value ? names + " " + option->get_type_name() : names,
                       option->get_description() + (usual.empty() ? "" : "; by default " + usual)});
  }
  return options;
}

void print_manual_of(const CLI::App& app) {
  std::vector<ManualCommand> commands;
  for (const CLI::App* command : listed_commands(app)) {
    const std::string& name = command->get_name();
    commands.push_back({name, name == "run" ? program_operands : "", command->get_description(), options_of(*command)});
  }
  print_manual(options_of(app), commands);
}

std::string explain_mistake(const CLI::App* app, const CLI::Error& error) {
  const CLI::App* command = app->get_subcommands().empty() ? app : app->get_subcommands().front();
  std::vector<std::string> choices;
  for (const CLI::App* each : listed_commands(*command)) choices.push_back(each->get_name());
  for (const ManualOption& option : options_of(*command)) choices.push_back(option.usage);
  if (command != app) choices.emplace_back("--help");
  const std::vector<std::string> unknown = app->remaining(/*recurse=*/true);
  const std::string mistake = unknown.empty() ? error.what() : "did not expect " + tessera::in_quotes(unknown.front());
  std::string text = fmt::format("tessera: {}\nThe choices are:\n", tessera::printable(mistake));
  for (const std::string& choice : choices) text += fmt::format("  {}\n", choice);
  return text;
}

// Where the program of "tessera run [OPTIONS] [--] PROGRAM ARGS..." starts, or argc. From there on, nothing is ours.
int find_program(const CLI::App& app, int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "run") return argc;
  int index = 2;
  while (index < argc && argv[index][0] == '-' && std::string_view(argv[index++]) != "--") {
    const CLI::Option* option = app.get_subcommand("run")->get_option_no_throw(argv[index - 1]);
    if (option && option->get_items_expected_max() > 0 && index < argc) ++index;
  }
  return index;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Tessera: OpenGL on the CPU", "tessera");
  app.failure_message(explain_mistake);
  Options options;
  define_commands(app, options);
  const int program = find_program(app, argc, argv);
  CLI11_PARSE(app, program, argv);

  if (app.got_subcommand("run")) return run_program(options.run, argv + program);
  if (app.got_subcommand("info")) return print_info(options.as_json);
  if (app.got_subcommand("cache")) return show_cache(options.clears);
  if (app.got_subcommand("demo")) return run_demo(options.demo);
  if (app.got_subcommand("probe")) return serve_probe(options.probe);
  if (app.got_subcommand("env")) print_environment();
  if (app.got_subcommand("manual")) print_manual_of(app);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run_command_line(argc, argv);
  } catch (const std::exception& error) {
    tessera::log_message(tessera::printable(error.what()));
    return 1;
  }
}
