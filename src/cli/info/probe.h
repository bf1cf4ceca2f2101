#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

// A probe tries something as a program would, in a process of its own: another driver may crash or hang, and the loader
// reads its variables only at the start.
namespace tessera::cli {

using Json = nlohmann::ordered_json;

// Starts "tessera probe NAME" in the present environment. The result is an object, with an "error" if it failed.
Json run_probe(const std::string& name);

// The other side of that. Returns the exit status.
int serve_probe(const std::string& name);

// Invalid UTF-8 becomes U+FFFD.
std::string to_text(const Json& json, int indent);

}  // namespace tessera::cli
