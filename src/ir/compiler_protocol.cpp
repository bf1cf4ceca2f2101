#include "ir/compiler_protocol.h"

#include <sys/socket.h>

#include <cerrno>

namespace tessera::ir {
namespace {

constexpr uint64_t largest_message = uint64_t{1} << 28;

// Repeats `transfer(bytes done so far)` until `size` bytes have gone through.
template <class Transfer>
bool transfer_all(size_t size, const Transfer& transfer) {
  for (size_t done = 0; done < size;) {
    const ssize_t step = transfer(done);
    if (step < 0 && errno == EINTR) continue;
    if (step <= 0) return false;
    done += step;
  }
  return true;
}

bool send_bytes(int socket, const void* bytes, size_t size) {
  return transfer_all(size, [&](size_t done) {
    return ::send(socket, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
  });
}

bool receive_bytes(int socket, void* bytes, size_t size) {
  return transfer_all(size,
                      [&](size_t done) { return recv(socket, static_cast<char*>(bytes) + done, size - done, 0); });
}

template <class Message>
bool send_message(int socket, const Message& message) {
  const uint64_t size = message.bytes.size();
  return send_bytes(socket, &message.header, sizeof message.header) && send_bytes(socket, &size, sizeof size) &&
         send_bytes(socket, message.bytes.data(), size);
}

template <class Message>
bool receive_message(int socket, Message& message) {
  uint64_t size = 0;
  if (!receive_bytes(socket, &message.header, sizeof message.header)) return false;
  if (!receive_bytes(socket, &size, sizeof size) || size > largest_message) return false;
  message.bytes.resize(size);
  return receive_bytes(socket, message.bytes.data(), size);
}

}  // namespace

bool send(int socket, const CompileRequest& request) { return send_message(socket, request); }
bool send(int socket, const CompileResult& result) { return send_message(socket, result); }
bool receive(int socket, CompileRequest& request) { return receive_message(socket, request); }
bool receive(int socket, CompileResult& result) { return receive_message(socket, result); }

}  // namespace tessera::ir
