#pragma once

#include <optional>
#include <string>
#include <string_view>

// A trace on disk: a JSON array with an event on each line, which any number of processes add to. It is closed again
// after every write. A file that holds anything else is never changed.
namespace tessera::trace {

constexpr const char* event_separator = ",\n";

// These make the file if there is none, and return a sentence if they fail. Each event starts with the separator.
std::optional<std::string> append_events(const char* path, std::string_view events);
std::optional<std::string> start_afresh(const char* path);

}  // namespace tessera::trace
