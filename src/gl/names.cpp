#include "gl/names.h"

#include <span>

namespace tessera::gl {
namespace {

struct NameSpaceWords {
  char noun[20];
  char generator[24];
};

constexpr EnumArray<NameSpace, NameSpaceWords> words = {{{
    {"buffer", "glGenBuffers"},
    {"texture", "glGenTextures"},
    {"sampler", "glGenSamplers"},
    {"renderbuffer", "glGenRenderbuffers"},
    {"program", "glCreateProgram"},
    {"sync", "glFenceSync"},
    {"list", "glGenLists"},
    {"program", "glGenProgramsARB"},
    {"framebuffer", "glGenFramebuffers"},
    {"vertex array", "glGenVertexArrays"},
    {"query", "glGenQueries"},
    {"transform feedback", "glGenTransformFeedbacks"},
    {"program pipeline", "glGenProgramPipelines"},
}}};

}  // namespace

void raise_unknown_name(Context& context, NameSpace name_space, GLuint name) {
  context.raise(GL_INVALID_OPERATION, "{} {} was deleted or never came from {}", words[name_space].noun, name,
                words[name_space].generator);
}

void raise_missing_object(Context& context, GLenum error, NameSpace name_space, GLuint name) {
  context.raise(error, "{} is not the name of an existing {} object", name, words[name_space].noun);
}

void generate_names(Context& context, NameSpace name_space, GLsizei count, GLuint* names) {
  if (check_name_count(context, count) && names) context.names(name_space).reserve(std::span(names, count));
}

}  // namespace tessera::gl
