#include "gl/debug/debug_api.h"

#include <cstring>
#include <optional>
#include <utility>

#include "base/profile.h"
#include "base/trace.h"
#include "gl/checks.h"
#include "gl/debug/debug_state.h"
#include "gl/debug/report.h"
#include "gl/name_table.h"
#include "gl/sync/sync.h"

namespace tessera::gl {
namespace {

bool check_source(Context& context, GLenum source) {
  return check_enum(context, "source", source,
                    {GL_DEBUG_SOURCE_API, GL_DEBUG_SOURCE_WINDOW_SYSTEM, GL_DEBUG_SOURCE_SHADER_COMPILER,
                     GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_SOURCE_OTHER});
}

bool check_external_source(Context& context, GLenum source) {
  return check_enum(context, "source", source, {GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_SOURCE_THIRD_PARTY});
}

bool check_type(Context& context, GLenum type) {
  return check_enum(context, "type", type,
                    {GL_DEBUG_TYPE_ERROR, GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR,
                     GL_DEBUG_TYPE_PORTABILITY, GL_DEBUG_TYPE_PERFORMANCE, GL_DEBUG_TYPE_OTHER, GL_DEBUG_TYPE_MARKER,
                     GL_DEBUG_TYPE_PUSH_GROUP, GL_DEBUG_TYPE_POP_GROUP});
}

bool check_severity(Context& context, GLenum severity) {
  return check_enum(
      context, "severity", severity,
      {GL_DEBUG_SEVERITY_HIGH, GL_DEBUG_SEVERITY_MEDIUM, GL_DEBUG_SEVERITY_LOW, GL_DEBUG_SEVERITY_NOTIFICATION});
}

// A negative length means that the text is terminated.
std::optional<std::string_view> checked_text(Context& context, GLsizei length, const GLchar* text, size_t limit) {
  if (!text) return "";
  const size_t size = length < 0 ? strnlen(text, limit) : length;
  if (size < limit) return std::string_view(text, size);
  context.raise(GL_INVALID_VALUE, "the text must be shorter than {} characters", limit);
  return std::nullopt;
}

struct LabelledType {
  GLenum identifier;
  NameSpace name_space;
  GLenum ext_identifier = identifier;  // As EXT_debug_label spells it.
};

constexpr LabelledType labelled_types[] = {
    {GL_BUFFER, NameSpace::buffer, GL_BUFFER_OBJECT_EXT},
    {GL_TEXTURE, NameSpace::texture},
    {GL_SAMPLER, NameSpace::sampler},
    {GL_RENDERBUFFER, NameSpace::renderbuffer},
    {GL_SHADER, NameSpace::program, GL_SHADER_OBJECT_EXT},
    {GL_PROGRAM, NameSpace::program, GL_PROGRAM_OBJECT_EXT},
    {GL_FRAMEBUFFER, NameSpace::framebuffer},
    {GL_VERTEX_ARRAY, NameSpace::vertex_array, GL_VERTEX_ARRAY_OBJECT_EXT},
    {GL_QUERY, NameSpace::query, GL_QUERY_OBJECT_EXT},
    {GL_TRANSFORM_FEEDBACK, NameSpace::feedback},
    {GL_PROGRAM_PIPELINE, NameSpace::program_pipeline, GL_PROGRAM_PIPELINE_OBJECT_EXT},
    {GL_DISPLAY_LIST, NameSpace::list},
};

// An object, and the table whose lock guards its label. The object is null after an error.
struct Labelled {
  Ref<Object> object;
  NameTable* table = nullptr;
};

Labelled find_labelled(Context& context, GLenum identifier, GLuint name, bool is_ext = false) {
  for (const LabelledType& type : labelled_types) {
    if ((is_ext ? type.ext_identifier : type.identifier) != identifier ||
        (identifier == GL_DISPLAY_LIST && !context.is_compatibility_profile()))
      continue;
    NameTable& table = context.names(type.name_space);
    if (Ref<Object> object = table.find(name); object && object->identifier() == type.identifier)
      return {object, &table};
    context.raise(is_ext ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "name {} is not an existing {} object", name,
                  EnumName{identifier});
    return {};
  }
  context.raise(GL_INVALID_ENUM, "identifier {} is not a type of object", EnumName{identifier});
  return {};
}

Labelled find_labelled(Context& context, const void* sync) {
  return {checked_sync(context, sync), &context.names(NameSpace::sync)};
}

void write_label(Context& context, const Labelled& labelled, GLsizei length, const GLchar* label) {
  if (!labelled.object) return;
  const std::optional<std::string_view> text = checked_text(context, length, label, max_label_length);
  if (!text) return;
  labelled.table->set_label(*labelled.object, *text);
  if (profile::is_on() && labelled.object->identifier() == GL_PROGRAM) {
    profile::label_program(describe("program", *labelled.object, ""), *text);
  }
}

void read_label(Context& context, const Labelled& labelled, GLsizei buffer_size, GLsizei* length, GLchar* label) {
  if (!labelled.object || !check_not_negative(context, "bufSize", buffer_size)) return;
  const std::string text = labelled.table->label(*labelled.object);
  copy_string_out(text.data(), text.size(), buffer_size, length, label);
  if (length && (!label || buffer_size == 0)) *length = static_cast<GLsizei>(text.size());
}

}  // namespace

// Which context of the share group ran the endless shader is not known. The reset is over once it has been reported.
GLenum get_graphics_reset_status(Context& context) {
  if (!context.config().lose_context_on_reset) return GL_NO_ERROR;
  notice_loss(context);
  return context.mode().is_lost && !std::exchange(context.state<DebugState>().has_reported_reset, true)
             ? GL_UNKNOWN_CONTEXT_RESET
             : GL_NO_ERROR;
}

void debug_message_callback(Context& context, GLDEBUGPROC callback, const void* argument) {
  DebugState& debug = context.state<DebugState>();
  debug.callback = callback;
  debug.callback_argument = argument;
}

void debug_message_control(Context& context, GLenum source, GLenum type, GLenum severity, GLsizei count,
                           const GLuint* ids, GLboolean enabled) {
  if (source != GL_DONT_CARE && !check_source(context, source)) return;
  if (type != GL_DONT_CARE && !check_type(context, type)) return;
  if (severity != GL_DONT_CARE && !check_severity(context, severity)) return;
  if (!check_not_negative(context, "count", count)) return;
  if (count > 0 && (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE)) {
    return context.raise(GL_INVALID_OPERATION, "with ids, source and type must be given and severity be GL_DONT_CARE");
  }
  DebugFilter& filter = context.state<DebugState>().groups.back().filter;
  if (count == 0) filter.add({.kind = {source, type, 0, severity}, .any_id = true, .enabled = enabled != GL_FALSE});
  for (const GLuint id : std::span(ids, ids ? count : 0)) {
    filter.add({.kind = {source, type, id, severity}, .any_id = false, .enabled = enabled != GL_FALSE});
  }
}

void debug_message_insert(Context& context, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar* text) {
  if (!check_external_source(context, source) || !check_type(context, type) || !check_severity(context, severity))
    return;
  if (const auto message = checked_text(context, length, text, max_debug_message_length)) {
    trace::mark("message", *message);
    context.state<DebugState>().send({source, type, id, severity}, *message);
  }
}

GLuint get_debug_message_log(Context& context, GLuint count, GLsizei buffer_size, GLenum* sources, GLenum* types,
                             GLuint* ids, GLenum* severities, GLsizei* lengths, GLchar* texts) {
  if (texts && !check_not_negative(context, "bufSize", buffer_size)) return 0;
  std::vector<DebugMessage>& log = context.state<DebugState>().log;
  GLuint taken = 0;
  for (; taken < count && taken < log.size(); ++taken) {
    const DebugMessage& message = log[taken];
    const auto size = static_cast<GLsizei>(message.text.size() + 1);
    if (texts) {
      if (size > buffer_size) break;
      std::memcpy(texts, message.text.c_str(), size);
      texts += size;
      buffer_size -= size;
    }
    if (sources) sources[taken] = message.kind.source;
    if (types) types[taken] = message.kind.type;
    if (ids) ids[taken] = message.kind.id;
    if (severities) severities[taken] = message.kind.severity;
    if (lengths) lengths[taken] = size;
  }
  log.erase(log.begin(), log.begin() + taken);
  return taken;
}

void push_debug_group(Context& context, GLenum source, GLuint id, GLsizei length, const GLchar* text) {
  if (!check_external_source(context, source)) return;
  const auto message = checked_text(context, length, text, max_debug_message_length);
  if (!message) return;
  DebugState& debug = context.state<DebugState>();
  if (debug.groups.size() == max_debug_group_depth) {
    return context.raise(GL_STACK_OVERFLOW, "the stack already holds its limit of {} groups", max_debug_group_depth);
  }
  const DebugMessageKind kind = {source, GL_DEBUG_TYPE_PUSH_GROUP, id, GL_DEBUG_SEVERITY_NOTIFICATION};
  debug.groups.push_back({{kind, std::string(*message)}, debug.groups.back().filter});
  trace_group(context, *message, /*is_pushed=*/true);
  debug.send(kind, *message);
}

void pop_debug_group(Context& context) {
  DebugState& debug = context.state<DebugState>();
  if (debug.groups.size() == 1) return context.raise(GL_STACK_UNDERFLOW, "no group has been pushed");
  DebugMessage message = std::move(debug.groups.back().message);
  debug.groups.pop_back();
  trace_group(context, message.text, /*is_pushed=*/false);
  message.kind.type = GL_DEBUG_TYPE_POP_GROUP;
  debug.send(message.kind, message.text);
}

void object_label(Context& context, GLenum identifier, GLuint name, GLsizei length, const GLchar* label) {
  write_label(context, find_labelled(context, identifier, name), length, label);
}

void object_ptr_label(Context& context, const void* sync, GLsizei length, const GLchar* label) {
  write_label(context, find_labelled(context, sync), length, label);
}

void get_object_label(Context& context, GLenum identifier, GLuint name, GLsizei buffer_size, GLsizei* length,
                      GLchar* label) {
  read_label(context, find_labelled(context, identifier, name), buffer_size, length, label);
}

void get_object_ptr_label(Context& context, const void* sync, GLsizei buffer_size, GLsizei* length, GLchar* label) {
  read_label(context, find_labelled(context, sync), buffer_size, length, label);
}

// Here it is a length of zero that means a terminated label.
void label_object_ext(Context& context, GLenum type, GLuint name, GLsizei length, const GLchar* label) {
  if (!check_not_negative(context, "length", length)) return;
  write_label(context, find_labelled(context, type, name, /*is_ext=*/true), length == 0 ? -1 : length, label);
}

void get_object_label_ext(Context& context, GLenum type, GLuint name, GLsizei buffer_size, GLsizei* length,
                          GLchar* label) {
  read_label(context, find_labelled(context, type, name, /*is_ext=*/true), buffer_size, length, label);
}

}  // namespace tessera::gl
