#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <thread>

#include "ir/function.h"
#include "jit/compiler.h"

// tessera-jit: compiles the kernels that the driver sends to its standard input, which is a socket.
namespace tessera::jit {
namespace {

// The driver hangs up when it has no more work, or ends. This is for when a stray copy of its socket hides that.
constexpr int idle_limit_ms = 30'000;

constexpr std::string_view usage =
    "The Tessera driver starts this program by itself. To see what it makes of a kernel that was saved by\n"
    "TESSERA_DUMP_KERNELS, for the instruction set that TESSERA_ISA allows:\n"
    "  tessera-jit --assembly FILE.kernel\n"
    "  tessera-jit --llvm FILE.kernel\n";

// A large kernel takes seconds, and the host may end meanwhile.
void leave_when_hung_up() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLRDHUP};
  while (poll(&input, 1, -1) <= 0) {
  }
  _exit(0);
}

int serve() {
  std::thread(leave_when_hung_up).detach();
  start_llvm([](const char* reason) {
    ir::send(STDIN_FILENO, ir::CompileResult::failure(reason));
    _exit(1);
  });
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  ir::CompileRequest request;
  while (poll(&input, 1, idle_limit_ms) > 0 && ir::receive(STDIN_FILENO, request)) {
    ir::Function kernel;
    const bool is_readable = ir::deserialise(request.bytes, kernel) && request.header.isa <= Isa::avx512;
    const ir::CompileResult result = is_readable ? compile(kernel, request.header)
                                                 : ir::CompileResult::failure("it is from another build of Tessera");
    if (!ir::send(STDIN_FILENO, result)) return 1;
  }
  return 0;
}

int print_listing(const char* path, Listing listing) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  ir::Function kernel;
  if (!ir::deserialise(bytes, kernel)) {
    fmt::print(stderr, "tessera-jit: {} {}\n", path, file ? "is not a kernel from this build" : "cannot be opened");
    return 1;
  }
  start_llvm([](const char* reason) { fmt::print(stderr, "tessera-jit: {}\n", reason); });
  fmt::print("{}", list(kernel, {.isa = settings().isa}, listing));
  return 0;
}

}  // namespace
}  // namespace tessera::jit

int main(int count, char** arguments) {
  using namespace tessera::jit;
  const std::string_view mode = count > 1 ? arguments[1] : "";
  if (count == 2 && mode == "--serve") return serve();
  if (count == 3 && mode == "--assembly") return print_listing(arguments[2], Listing::assembly);
  if (count == 3 && mode == "--llvm") return print_listing(arguments[2], Listing::llvm);
  fmt::print(stderr, "{}", usage);
  return 2;
}
