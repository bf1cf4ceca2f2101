#include "cli/manual.h"

#include <fmt/core.h>

#include <string_view>

#include "base/variables.h"

namespace tessera::cli {
namespace {

constexpr std::string_view heading = R"(.TH TESSERA 1 "" "Tessera )" TESSERA_VERSION R"(" "User Commands"
.SH NAME
tessera \- OpenGL on the CPU
)";

constexpr std::string_view description = R"(.SH DESCRIPTION
Tessera is an OpenGL driver for machines with no GPU.
Unmodified programs load it through EGL, GLX or OSMesa.
This command selects it, and finds out why a picture is wrong or slow.
)";

constexpr std::string_view ending = R"roff(.SH FILES
.TP
.IR $XDG_CACHE_HOME/tessera ", or else " \(ti/.cache/tessera
Compiled shaders.
The folder is safe to delete.
.SH EXIT STATUS
.B run
has that of the program: 127 if there is none, and 126 if it cannot be started.
.B info
has 1 if Tessera does not work through EGL.
Otherwise it is 0 for success.
.SH EXAMPLES
.EX
tessera run python train.py
tessera run \-\-debug \-\-capture frames \-\-trace trace.json glxgears
eval "$(tessera env)"
.EE
.SH SEE ALSO
.BR apitrace (1),
.BR glxinfo (1)
)roff";

// A plain hyphen would be typeset as one that cannot be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '-' ? R"(\-)" : c == '\\' ? R"(\e)" : std::string_view(&c, 1);
  return escaped;
}

void print_entry(std::string_view term, std::string_view text) {
  fmt::print(".TP\n\\fB{}\\fR\n{}.\n", roff(term), roff(text));
}

void print_synopsis(const ManualCommand& command) {
  fmt::print(".SY \"tessera {}\"\n", command.name);
  for (const ManualOption& option : command.options) fmt::print("[{}]\n", roff(option.usage));
  if (!command.operands.empty()) fmt::print("{}\n", roff(command.operands));
  fmt::print(".YS\n");
}

}  // namespace

void print_manual(const std::vector<ManualOption>& common_options, const std::vector<ManualCommand>& commands) {
  fmt::print("{}.SH SYNOPSIS\n", heading);
  for (const ManualCommand& command : commands) print_synopsis(command);
  fmt::print("{}.SH OPTIONS\n", description);
  for (const ManualOption& option : common_options) print_entry(option.usage, option.description);
  fmt::print(".SH COMMANDS\n");
  for (const ManualCommand& command : commands) {
    fmt::print(".SS tessera {}\n{}.\n", command.name, roff(command.description));
    for (const ManualOption& option : command.options) print_entry(option.usage, option.description);
  }
  fmt::print(".SH ENVIRONMENT\nThe driver reads these, with or without this command.\n");
  for (const VariableInfo& variable : variables) {
    print_entry(variable.name, fmt::format("{}.\nIt is {}", variable.effect, describe_values(variable)));
  }
  fmt::print("{}", ending);
}

}  // namespace tessera::cli
