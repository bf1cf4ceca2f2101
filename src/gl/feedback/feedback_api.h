#pragma once

// Transform feedback (GL 4.6 core, 13.3).
#include "gl/values.h"

namespace tessera::gl {

void gen_transform_feedbacks(Context&, GLsizei count, GLuint* names);
void create_transform_feedbacks(Context&, GLsizei count, GLuint* names);
void delete_transform_feedbacks(Context&, GLsizei count, const GLuint* names);
GLboolean is_transform_feedback(Context&, GLuint name);
void bind_transform_feedback(Context&, GLenum target, GLuint name);
void get_transform_feedbackiv(Context&, GLuint name, GLenum parameter, OutputValues out);
// GL: GetTransformFeedbacki(64)?_v
void get_feedback_binding(Context&, GLuint name, GLenum parameter, GLuint index, OutputValues out);

void begin_transform_feedback(Context&, GLenum primitive_mode);
void pause_transform_feedback(Context&);
void resume_transform_feedback(Context&);
void end_transform_feedback(Context&);

}  // namespace tessera::gl
