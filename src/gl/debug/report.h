#pragma once

#include <string>
#include <string_view>

#include "format/format.h"
#include "gl/types.h"

// What TESSERA_DEBUG, TESSERA_TRACE and TESSERA_CAPTURE learn from the GL layer. Each does nothing unless it is asked
// for. The program's own debug output is DebugState's.
namespace tessera::gl {

class Object;
struct Box;
struct ClientPixels;
struct StoredImage;

// Such as `framebuffer 3 "shadow map"`.
std::string describe(const char* noun, const Object& object, std::string_view label);

// Errors of one command that share a `rule` count as repeats.
void report_error(Context& context, std::string_view rule, std::string_view message);

// Settings and CPUs that make everything slow.
void report_slow_settings();

// After a group has been pushed or popped.
void trace_group(Context& context, std::string_view name, bool is_pushed);

// After the recorder has been given this framebuffer.
void trace_framebuffer(Context& context, const Object& framebuffer);

// Comes before the program reads `box` of an image.
void note_read_back(Context& context, const StoredImage& image, Aspect aspect, const Box& box, const ClientPixels& to);

}  // namespace tessera::gl
