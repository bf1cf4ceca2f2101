// The cost of one call, alone ("call") and with a tiny draw after it ("change"); and of windows and contexts.
#include "bench/sweep/grid.h"

namespace tessera::sweep {
namespace {

constexpr int calls_in_step = 256, draws_in_step = 64;

// Two of each, so that every call changes something.
struct Objects {
  GLuint programs[2], textures[2], samplers[2], buffers[2], vertex_arrays[2], framebuffers[2], queries[2];
  GLfloat floats[64] = {0.5f, 0.5f, 0.5f, 0.5f};
  GLint integers[16];
};

struct Call {
  const char* name;
  void (*make)(Objects& objects, int i);  // `i` is 0 and 1 in turn.
  Needs needs = Needs::any;
};

void draw() { glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, nullptr); }

void count_samples(GLuint query) {
  glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
  draw();
  glEndQuery(GL_ANY_SAMPLES_PASSED);
}

constexpr Call changes[] = {
    {"nothing", [](Objects&, int) {}},
    {"use_program", [](Objects& o, int i) { glUseProgram(o.programs[i]); }},
    {"bind_texture", [](Objects& o, int i) { glBindTexture(GL_TEXTURE_2D, o.textures[i]); }},
    {"bind_sampler", [](Objects& o, int i) { glBindSampler(0, o.samplers[i]); }},
    {"bind_buffer", [](Objects& o, int i) { glBindBuffer(GL_ARRAY_BUFFER, o.buffers[i]); }},
    {"bind_buffer_range",
     [](Objects& o, int i) { glBindBufferRange(GL_UNIFORM_BUFFER, 0, o.buffers[i], 256 * i, 256); }},
    {"bind_vertex_array", [](Objects& o, int i) { glBindVertexArray(o.vertex_arrays[i]); }},
    {"bind_framebuffer", [](Objects& o, int i) { glBindFramebuffer(GL_FRAMEBUFFER, i ? 0 : o.framebuffers[0]); }},
    {"attribute_pointer", [](Objects&, int i) { glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 16 * i, nullptr); }},
    {"uniform_float", [](Objects&, int i) { glUniform1f(0, 0.01f * static_cast<float>(i)); }},
    {"program_uniform", [](Objects& o, int i) { glProgramUniform1f(o.programs[0], 0, 0.01f * static_cast<float>(i)); }},
    {"uniform_matrix", [](Objects& o, int i) { glUniformMatrix4fv(1, 1, GL_FALSE, o.floats + i); }},
    {"uniform_array", [](Objects& o, int i) { glUniform4fv(8, 15, o.floats + i); }},
    {"uniform_sampler", [](Objects&, int i) { glUniform1i(7, i); }},
    {"uniform_buffer_data", [](Objects& o, int i) { glBufferSubData(GL_UNIFORM_BUFFER, 0, 16, o.floats + i); }},
    {"attribute_value",
     [](Objects& o, int i) {
       glDisableVertexAttribArray(1);
       glVertexAttrib4fv(1, o.floats + i);
     }},
    {"debug_group",
     [](Objects&, int i) { i ? glPopDebugGroup() : glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shadows"); }},
    {"texture_parameter",
     [](Objects&, int i) { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, i ? GL_REPEAT : GL_CLAMP_TO_EDGE); }},
    {"enable", [](Objects&, int i) { (i ? glDisable : glEnable)(GL_DEPTH_TEST); }},
    {"blend_function",
     [](Objects&, int i) {
       glEnable(GL_BLEND);
       glBlendFunc(GL_ONE, i ? GL_ZERO : GL_SRC_ALPHA);
     }},
    {"stencil_function",
     [](Objects&, int i) {
       glEnable(GL_STENCIL_TEST);
       glStencilFunc(GL_GEQUAL, i, 0xff);
     }},
    {"viewport", [](Objects&, int i) { glViewport(i, 0, 16, 12); }},
    {"scissor",
     [](Objects&, int i) {
       glEnable(GL_SCISSOR_TEST);
       glScissor(i, 0, 16, 12);
     }},
    {"clear", [](Objects&, int) { glClear(all_buffers); }},
    {"flush", [](Objects&, int) { glFlush(); }},
    {"finish", [](Objects&, int) { glFinish(); }},
    {"memory_barrier", [](Objects&, int) { glMemoryBarrier(GL_ALL_BARRIER_BITS); }},
    {"fence", [](Objects&, int) { glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)); }},
    {"fence_wait",
     [](Objects&, int) {
       const GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
       require(glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, ~0ull) != GL_WAIT_FAILED, "the wait failed");
       glDeleteSync(fence);
     }},
};

constexpr Call calls[] = {
    {"get_error", [](Objects&, int) { require(glGetError() == GL_NO_ERROR, "there was an error"); }},
    {"get_binding", [](Objects& o, int) { glGetIntegerv(GL_TEXTURE_BINDING_2D, o.integers); }},
    {"get_program", [](Objects& o, int) { glGetIntegerv(GL_CURRENT_PROGRAM, o.integers); }},
    {"get_viewport", [](Objects& o, int) { glGetIntegerv(GL_VIEWPORT, o.integers); }},
    {"get_limit", [](Objects& o, int) { glGetIntegerv(GL_MAX_TEXTURE_SIZE, o.integers); }},
    {"get_float", [](Objects& o, int) { glGetFloatv(GL_COLOR_CLEAR_VALUE, o.floats); }},
    {"get_indexed", [](Objects& o, int i) { glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, i, o.integers); }},
    {"get_string", [](Objects&, int i) { glGetStringi(GL_EXTENSIONS, 20 + i); }},
    {"get_texture_parameter",
     [](Objects& o, int) { glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, o.integers); }},
    {"get_level_parameter",
     [](Objects& o, int) { glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, o.integers); }},
    {"get_buffer_parameter",
     [](Objects& o, int) { glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, o.integers); }},
    {"get_link_status", [](Objects& o, int i) { glGetProgramiv(o.programs[i], GL_LINK_STATUS, o.integers); }},
    {"get_uniform_location", [](Objects& o, int i) { glGetUniformLocation(o.programs[i], "weights"); }},
    {"get_attribute_location", [](Objects& o, int i) { glGetAttribLocation(o.programs[i], "position"); }},
    {"get_uniform", [](Objects& o, int i) { glGetUniformfv(o.programs[i], 1, o.floats); }},
    {"is_enabled", [](Objects&, int) { glIsEnabled(GL_SCISSOR_TEST); }},
    {"is_texture", [](Objects& o, int i) { glIsTexture(o.textures[i]); }},
    {"is_buffer", [](Objects& o, int i) { glIsBuffer(o.buffers[i]); }},
    {"is_program", [](Objects& o, int i) { glIsProgram(o.programs[i]); }},
    {"check_framebuffer",
     [](Objects& o, int i) {
       glBindFramebuffer(GL_READ_FRAMEBUFFER, o.framebuffers[i]);
       glCheckFramebufferStatus(GL_READ_FRAMEBUFFER);
     }},
    {"attach_texture",
     [](Objects& o, int i) {
       glBindFramebuffer(GL_READ_FRAMEBUFFER, o.framebuffers[0]);
       glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, o.textures[i], 0);
     }},
    {"new_buffer",
     [](Objects& o, int) {
       const GLuint buffer = make_buffer(GL_COPY_READ_BUFFER, o.floats, sizeof o.floats);
       glDeleteBuffers(1, &buffer);
     }},
    {"new_vertex_array",
     [](Objects&, int) {
       const GLuint array = generate(glGenVertexArrays);
       glBindVertexArray(array);
       glDeleteVertexArrays(1, &array);
     }},
    {"new_framebuffer",
     [](Objects& o, int i) {
       const GLuint framebuffer = generate(glGenFramebuffers);
       glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
       glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, o.textures[i], 0);
       glCheckFramebufferStatus(GL_READ_FRAMEBUFFER);
       glDeleteFramebuffers(1, &framebuffer);
     }},
    {"map_for_reading",
     [](Objects&, int i) {
       require(glMapBufferRange(GL_UNIFORM_BUFFER, 16 * i, 16, GL_MAP_READ_BIT), "cannot map the buffer");
       glUnmapBuffer(GL_UNIFORM_BUFFER);
     }},
    {"primitives_query",
     [](Objects& o, int i) {
       glBeginQuery(GL_PRIMITIVES_GENERATED, o.queries[i]);
       draw();
       glEndQuery(GL_PRIMITIVES_GENERATED);
     }},
    {"occlusion_query", [](Objects& o, int i) { count_samples(o.queries[i]); }},
    {"occlusion_result",
     [](Objects& o, int i) {
       GLuint passed = 0;
       count_samples(o.queries[i]);
       glGetQueryObjectuiv(o.queries[i], GL_QUERY_RESULT, &passed);
       require(passed, "no sample passed");
     }},
    {"conditional_render",
     [](Objects& o, int i) {
       count_samples(o.queries[i]);
       glBeginConditionalRender(o.queries[i], GL_QUERY_WAIT);
       draw();
       glEndConditionalRender();
     },
     Needs::desktop},
    {"timestamp", [](Objects& o, int i) { glQueryCounter(o.queries[i], GL_TIMESTAMP); }, Needs::desktop},
};

Objects make_objects(Size size) {
  const TextureFormat format = texture_format(GL_RGBA8);
  Objects objects;
  for (const int i : {1, 0}) {
    objects.framebuffers[i] = attach(GL_READ_FRAMEBUFFER, format, make_empty_texture(format, size));
    glActiveTexture(GL_TEXTURE0 + i);
    objects.textures[i] = make_texture(format, {8 + i, 8});
    objects.samplers[i] = generate(glGenSamplers);
    objects.queries[i] = generate(glGenQueries);
    objects.buffers[i] = make_buffer(GL_UNIFORM_BUFFER, make_pixels({GL_RGBA, GL_FLOAT}, {32, 1}));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, objects.buffers[i]);
    Grid(3, 2 + i).bind_indices(cell_triangles);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, reinterpret_cast<GLint*>(&objects.vertex_arrays[i]));
    objects.programs[i] = use_program(
        {grid_shader(),
         fragment_shader("colour = texture(image, uv) * tint + transform * tint + weights[14] + 0." +
                             std::to_string(1 + i) + " * glow;",
                         R"(layout(location = 1) uniform mat4 transform; layout(location = 7) uniform sampler2D image;
           layout(location = 8) uniform vec4 weights[15]; layout(std140, binding = 0) uniform Block { vec4 glow; };)")});
  }
  return objects;
}

SetUp call_case(const Call& call, bool draws) {
  return [&call, draws](const Stage& stage) -> Trial {
    return {[&call, draws, objects = make_objects(stage.size)](int) mutable {
      for (int i = 0; i < (draws ? draws_in_step : calls_in_step); ++i) {
        call.make(objects, i % 2);
        if (draws) draw();
      }
    }};
  };
}

Trial present_trial(const Stage& stage) {
  use_sheet_program(fragment_shader("colour = tint;"));
  return {[=](int turn) {
            sheets_trial(1).step(turn);
            stage.window.present();
          },
          [] { sheets_trial(1).step(0); }};
}

Trial release_trial(const Stage& stage) {
  return {[=](int) {
    stage.window.release();
    stage.window.make_current();
  }};
}

Trial switch_trial(const Stage& stage) {
  return {[=, other = std::shared_ptr(open_window(stage.profile, stage.size))](int) {
    for (Window* window : {other.get(), &stage.window}) {
      window->make_current();
      glClear(all_buffers);
    }
  }};
}

Trial new_context_trial(const Stage& stage) {
  return {[=](int) {
    open_window(stage.profile, stage.size)->make_current();
    stage.window.make_current();
  }};
}

}  // namespace

void add_call_cases(Catalog& catalog) {
  for (const Call& call : changes) catalog.add_small("change", call.name, call.needs, call_case(call, true));
  for (const Call& call : std::span(changes).subspan(1))
    catalog.add_small("call", call.name, call.needs, call_case(call, false));
  for (const Call& call : calls) catalog.add_small("call", call.name, call.needs, call_case(call, false));
  catalog.add("window", "present", Needs::any, present_trial);
  catalog.add("window", "release", Needs::any, release_trial);
  catalog.add("window", "switch", Needs::any, switch_trial);
  catalog.add("window", "new_context", Needs::any, new_context_trial);
}

}  // namespace tessera::sweep
