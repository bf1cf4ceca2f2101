// Any allocation may fail, and what is destroyed gives its memory back.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "api/astc_block.h"
#include "api/spirv_helpers.h"
#include "host/scene.h"
#include "memory/failing_malloc.h"

namespace tessera::test {
namespace {

// What a child that rendered the scene without failures found. This process itself renders nothing, so that each of
// its children starts with empty caches and makes every allocation.
struct Reference {
  std::array<Rgba8, scene_size * scene_size> picture;
  int64_t context_allocations;
  int64_t scene_allocations;
};

const Reference& reference() {
  static const Reference* const shared = [] {
    auto* result = static_cast<Reference*>(
        mmap(nullptr, sizeof(Reference), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    eglGetDisplay(EGL_DEFAULT_DISPLAY);
    const auto measure = [&] {
      fail_allocations(0, 0);
      const TestContext context(scene_context);
      context.make_current();
      result->context_allocations = allocation_count();
      std::ranges::copy(render_scene(), result->picture.begin());
      result->scene_allocations = allocation_count() - result->context_allocations;
      return glGetError() == GL_NO_ERROR;
    };
    EXPECT_EQ(status_of_child(measure), 0);
    return result;
  }();
  return *shared;
}

bool is_right(const std::vector<Rgba8>& picture) { return std::ranges::equal(picture, reference().picture); }

// `starve` and `feed` come before and after a scene. That must be right or report the lack, and the next must be right.
bool survives(const std::function<void()>& starve, const std::function<void()>& feed) {
  const TestContext context(scene_context);
  context.make_current();
  starve();
  const std::vector<Rgba8> starved = render_scene();
  feed();
  const GLenum error = glGetError();
  if (error != GL_OUT_OF_MEMORY && !is_right(starved)) std::fprintf(stderr, "a wrong picture, with error %#x\n", error);
  return (error == GL_OUT_OF_MEMORY || is_right(starved)) && is_right(render_scene()) && glGetError() == GL_NO_ERROR;
}

// TESSERA_TEST_FAILURES sets how many places are tried.
int64_t stride_through(int64_t allocations) {
  const char* places = std::getenv("TESSERA_TEST_FAILURES");
  return std::max<int64_t>(allocations / (places ? std::atoi(places) : 150), 1);
}

TEST(FailedAllocationTest, InASceneGivesOutOfMemoryAndAContextThatWorks) {
  const int64_t allocations = reference().scene_allocations;
  ASSERT_GT(allocations, 1000);
  for (int64_t place = 0; place < allocations; place += stride_through(allocations)) {
    for (const int64_t failures : {int64_t{1}, INT64_MAX}) {
      const auto body = [&] {
        return survives([&] { fail_allocations(place, failures); }, [] { fail_allocations(0, 0); });
      };
      EXPECT_EQ(status_of_child(body), 0) << failures << " from allocation " << place;
    }
  }
}

TEST(FailedAllocationTest, LeavesNoPrimitiveOpenThatTheProgramDidNotBegin) {
  reference();
  const auto draw_rectangles = [] {
    glNewList(1, GL_COMPILE);
    glRectf(-1, -1, 0, 0);
    glEndList();
    glCallList(1);
    glRectf(0, 0, 1, 1);
  };
  for (int64_t place = 0; place < 40; ++place) {
    const auto body = [&] {
      const TestContext context(scene_context);
      context.make_current();
      fail_allocations(place, INT64_MAX);
      draw_rectangles();
      glFinish();
      fail_allocations(0, 0);
      const GLenum error = glGetError();
      draw_rectangles();
      return error == GL_OUT_OF_MEMORY && read_pixel(0, 0) == white && glGetError() == GL_NO_ERROR;
    };
    EXPECT_EQ(status_of_child(body), 0) << "from allocation " << place;
  }
}

TEST(FailedAllocationTest, InMakingAContextLeavesTheDisplayUsable) {
  const int64_t allocations = reference().context_allocations;
  for (int64_t place = 0; place < allocations; place += stride_through(allocations)) {
    const auto body = [&] {
      fail_allocations(place, 1);
      try {
        TestContext(scene_context).make_current();
      } catch (const std::runtime_error& error) {
        if (!std::string_view(error.what()).ends_with(std::to_string(EGL_BAD_ALLOC))) return false;
      }
      fail_allocations(0, 0);
      return is_right(render_scene_in_new_context());
    };
    EXPECT_EQ(status_of_child(body), 0) << "at allocation " << place;
  }
}

size_t address_space_in_use() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

void limit_address_space(rlim_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  setrlimit(RLIMIT_AS, &limit);
}

TEST(FailedAllocationTest, UnderALimitOnAddressSpace) {
  reference();
  for (const size_t kilobytes : {512, 1024, 2048, 4096, 10'000, 40'000}) {
    const auto starve = [&] {
      limit_address_space(address_space_in_use() + (kilobytes << 10));
      make_buffer(GL_COPY_READ_BUFFER, nullptr, 1 << 30);
    };
    EXPECT_EQ(status_of_child([&] { return survives(starve, [] { limit_address_space(RLIM_INFINITY); }); }), 0)
        << kilobytes;
  }
}

// A worker's stack may be the last thing to fit.
TEST(FailedAllocationTest, JustAsAThreadStarts) {
  reference();
  pthread_attr_t attributes;
  size_t stack = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &stack);
  for (size_t extra = 0; extra < 64 << 10; extra += 4 << 10) {
    const auto body = [&] {
      const TestContext context({.width = 512, .height = 512});
      context.make_current();
      use_fragment_shader("out vec4 colour; void main() { colour = gl_FragCoord; }");
      glBindVertexArray(generate(glGenVertexArrays));
      for (int layer = 0; layer < 4; ++layer) fill_viewport();
      limit_address_space(address_space_in_use() + stack + extra);
      glFinish();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      limit_address_space(RLIM_INFINITY);
      return is_right(render_scene_in_new_context());
    };
    EXPECT_EQ(status_of_child(body), 0) << extra;
  }
}

// Each makes the viewport green by way of a reader or a library that the scene does not use.
std::vector<std::pair<const char*, std::function<void()>>> other_readers() {
  const SpirvWords vertex = spirv_from_glsl(GL_VERTEX_SHADER, R"(#version 460
      layout(location = 0) in vec4 at; void main() { gl_Position = at; })");
  const SpirvWords fragment = spirv_from_glsl(GL_FRAGMENT_SHADER, R"(#version 460
      layout(location = 0) out vec4 colour; void main() { if (gl_FragCoord.x > 0) colour = vec4(0, 1, 0, 1); })");
  const auto use_spirv = [=] {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
      const GLuint shader = load_spirv(stage, stage == GL_VERTEX_SHADER ? vertex : fragment);
      specialize_shader(shader, "main");
      glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
  };
  const auto use_binary = [] {
    const GLuint first = glCreateProgram(), second = glCreateProgram();
    glAttachShader(first, compile_shader(GL_FRAGMENT_SHADER, "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }"));
    glLinkProgram(first);
    std::array<char, 4096> binary{};
    GLsizei length = 0;
    GLenum format = GL_NONE;
    glGetProgramBinary(first, binary.size(), &length, &format, binary.data());
    glProgramBinary(second, format, binary.data(), length);
    glUseProgram(second);
  };
  const auto use_assembly = [] {
    const std::string_view text = "!!ARBfp1.0\nTEMP t; MOV t, {0, 1, 0, 1}; MUL result.color, t, fragment.color; END";
    EXTENSION(glProgramStringARB)(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, text.size(), text.data());
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
  };
  const auto use_astc = [] {
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_ASTC_8x8_KHR, 8, 8, 0, 16, green_astc_block.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
  };
  return {{"SPIR-V", use_spirv}, {"a binary", use_binary}, {"ARB", use_assembly}, {"ASTC", use_astc}};
}

bool draws_green(const std::function<void()>& prepare) {
  prepare();
  glClear(GL_COLOR_BUFFER_BIT);
  glRectf(-1, -1, 1, 1);
  return read_pixel(0, 0) == green;
}

TEST(FailedAllocationTest, InTheOtherReadersAndInTheLibrariesThatTheyLoad) {
  reference();
  for (const auto& [name, prepare] : other_readers()) {
    const auto status_with = [&, &prepare = prepare](const std::function<void()>& starve) {
      return status_of_child([&] {
        const TestContext context({.api = Api::compatibility});
        context.make_current();
        starve();
        const bool drew = draws_green(prepare);
        fail_allocations(0, 0);
        limit_address_space(RLIM_INFINITY);
        return (glGetError() == GL_OUT_OF_MEMORY || drew) && draws_green(prepare) && glGetError() == GL_NO_ERROR;
      });
    };
    for (int64_t place = 0; place < 8000; place += 1 + place / 4) {
      EXPECT_EQ(status_with([&] { fail_allocations(place, 1); }), 0) << name << ", at allocation " << place;
    }
    for (size_t kilobytes = 512; kilobytes < 100'000; kilobytes += kilobytes / 2) {
      EXPECT_EQ(status_with([&] { limit_address_space(address_space_in_use() + (kilobytes << 10)); }), 0)
          << name << ", with " << kilobytes << " KB";
    }
  }
}

size_t heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST(FlatMemoryTest, TenThousandContextsAreMadeUsedAndDestroyed) {
  const auto use_contexts = [](int count) {
    for (int turn = 0; turn < count; ++turn) {
      const TestContext context({.api = static_cast<Api>(turn % 4)});
      context.make_current();
      make_buffer(GL_ARRAY_BUFFER, nullptr, 1000);
      glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
      glClear(GL_COLOR_BUFFER_BIT);
      if (turn % 100 == 0) render_scene_in_new_context();
    }
  };
  const auto body = [&] {
    use_contexts(1000);
    const size_t before = heap_in_use();
    use_contexts(10'000);
    std::fprintf(stderr, "the heap went from %zu to %zu bytes\n", before, heap_in_use());
    return heap_in_use() < before + (256 << 10);
  };
  EXPECT_EQ(status_of_child(body), 0);
}

}  // namespace
}  // namespace tessera::test
