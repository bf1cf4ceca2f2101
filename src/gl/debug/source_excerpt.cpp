#include "gl/debug/source_excerpt.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <vector>

#include "base/text.h"
#include "shader/glsl/diagnostics.h"
#include "shader/shader_code.h"
#include "shader/source_text.h"

namespace tessera::gl {
namespace {

using shader::byte_order_mark;
using shader::glsl::Location;

constexpr size_t context_bytes = 100;  // On each side of the place: generated shaders are often one long line.

// As GLSL has it, a line ends with a carriage return, a line feed, or one of each.
std::vector<std::string_view> lines_of(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> lines;
  for (size_t end = 0; (end = text.find_first_of("\r\n")) != std::string_view::npos;) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end, 2) == "\r\n" || text.substr(end, 2) == "\n\r" ? 2 : 1));
  }
  lines.push_back(text);
  return lines;
}

std::string excerpt(std::string_view source, const Location& place) {
  const std::vector<std::string_view> lines = lines_of(source);
  if (place.line == 0 || place.line > lines.size() || place.column == 0) return "";
  const std::string_view line = lines[place.line - 1];
  const size_t at = std::min<size_t>(place.column - 1, line.size());
  const size_t start = at - std::min(at, context_bytes);
  const std::string before = (start > 0 ? "..." : "") + printable(line.substr(start, at - start));
  const std::string after = printable(line.substr(at, context_bytes)) + (line.size() > at + context_bytes ? "..." : "");
  std::string indent;
  for (const char c : before) {
    const bool continues_character = (c & 0xc0) == 0x80;
    if (!continues_character) indent += c == '\t' ? '\t' : ' ';
  }
  return fmt::format("\n{:>6} | {}{}\n{:>6} | {}^", place.line, before, after, "", indent);
}

// Reads "SOURCE:LINE(COLUMN)".
std::optional<Location> location_at(std::string_view text) {
  Location place;
  const int numbers = std::sscanf(std::string(text).c_str(), "%u:%u(%u)", &place.source, &place.line, &place.column);
  return numbers == 3 ? std::optional(place) : std::nullopt;
}

std::optional<Location> location_of_error(std::string_view log) {
  for (const std::string_view line : lines_of(log)) {
    if (line.substr(std::min(line.find(')'), line.size())).starts_with("): error: ")) return location_at(line);
  }
  return std::nullopt;
}

bool is_line_directive(std::string_view line) {
  for (const std::string_view word : {"#", "line"}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(word)) return false;
    line.remove_prefix(word.size());
  }
  return true;
}

std::string without_line_directives(std::string_view source) {
  std::string text;
  for (const std::string_view line : lines_of(source)) text.append(is_line_directive(line) ? "" : line).append("\n");
  return text;
}

}  // namespace

std::string excerpt_at(std::string_view source, size_t offset) {
  const std::vector<std::string_view> before = lines_of(source.substr(0, offset));
  return excerpt(source, {0, static_cast<uint32_t>(before.size()), static_cast<uint32_t>(before.back().size() + 1)});
}

// A log numbers lines as #line asks, which may give two the same number. Without the directives, the error comes again
// at the place where it was written.
std::string excerpt_for_compile_log(const shader::ShaderCode& code, std::string_view log) {
  shader::ShaderCode plain;
  plain.stage = code.stage;
  plain.profile = code.profile;
  plain.search_paths = code.search_paths;
  plain.text = without_line_directives(code.text);
  for (const auto& [path, text] : code.included) plain.included.emplace(path, without_line_directives(text));
  std::optional<Location> place = location_of_error(shader::compile(plain).log);
  if (!place) place = location_of_error(log);  // A directive itself is wrong.
  if (!place) return "";
  if (place->source == 0) return excerpt(code.text, *place);
  for (const auto& [path, text] : code.included) {
    if (log.find(fmt::format("note: source {} is {}\n", place->source, path)) != log.npos) return excerpt(text, *place);
  }
  return "";
}

std::string excerpt_for_link_log(const shader::ShaderCode& code, std::string_view log) {
  const std::string lead = fmt::format("error: {} shader at ", shader::stage_name(code.stage));
  const size_t start = log.find(lead);
  if (start == log.npos || std::ranges::any_of(lines_of(code.text), is_line_directive)) return "";
  const std::optional<Location> place = location_at(log.substr(start + lead.size()));
  return place && place->source == 0 ? excerpt(code.text, *place) : "";
}

}  // namespace tessera::gl
