#include <EGL/egl.h>

#include <fstream>
#include <set>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using EntryPointTest = GlTest;

std::string attribute(const std::string& line, const std::string& name) {
  const size_t at = line.find(name + "=\"");
  if (at == std::string::npos) return "";
  const size_t start = at + name.size() + 2;
  return line.substr(start, line.find('"', start) - start);
}

// The commands that these features and extensions of gl.xml give a profile. Each tag has a line to itself.
std::set<std::string> commands_of(const std::set<std::string>& sources, bool compatibility) {
  std::set<std::string> commands;
  std::ifstream registry(TESSERA_GL_XML);
  bool in_source = false;
  bool applies = false;
  bool removes = false;
  for (std::string line; std::getline(registry, line);) {
    const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
    if (has("<feature ") || has("<extension ")) {
      in_source = sources.contains(attribute(line, " name"));
    } else if (has("<require") || has("<remove")) {
      applies =
          in_source && attribute(line, "profile") != (compatibility ? "core" : "compatibility") && !has("api=\"gles");
      removes = has("<remove");
    } else if (applies && has("<command name")) {
      if (removes) {
        commands.erase(attribute(line, "name"));
      } else {
        commands.insert(attribute(line, "name"));
      }
    }
  }
  return commands;
}

// The caller removes the arguments in both of our ABIs, so a command takes as many of these zeros as it needs.
void call_with_zeros(const std::string& name) {
  using Z = uintptr_t;
  const auto command =
      reinterpret_cast<void (*)(Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z)>(eglGetProcAddress(name.c_str()));
  command(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

// The parameter says whether the profile is the compatibility one.
class CommandWalk : public GlTest, public testing::WithParamInterface<bool> {
 protected:
  CommandWalk() : GlTest({.api = GetParam() ? Api::compatibility : Api::core}) {}

  void expect_implemented(const std::set<std::string>& commands) {
    for (const std::string& name : commands) {
      call_with_zeros(name);
      if (name == "glBegin") call_with_zeros("glEnd");
      if (glGetError() == GL_NO_ERROR) continue;
      EXPECT_THAT(last_message(), Not(HasSubstr("does not implement"))) << name;
      EXPECT_THAT(last_message(), Not(HasSubstr("not part of the context"))) << name;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(EachProfile, CommandWalk, testing::Bool());

TEST_P(CommandWalk, EveryCommandIsImplementedAndSurvivesZeros) {
  std::set<std::string> versions;
  for (const char* version : {"1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "2_0", "2_1", "3_0", "3_1", "3_2", "3_3"}) {
    versions.insert(std::string("GL_VERSION_") + version);
  }
  const std::set<std::string> commands = commands_of(versions, GetParam());
  EXPECT_GT(commands.size(), 330u);
  EXPECT_EQ(commands.contains("glBegin"), GetParam());
  expect_implemented(commands);
}

TEST_P(CommandWalk, EveryCommandOfAnAdvertisedExtensionIsImplemented) {
  std::set<std::string> extensions;
  for (int index = 0; index < get_integer(GL_NUM_EXTENSIONS); ++index) {
    extensions.insert(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)));
  }
  std::set<std::string> commands = commands_of(extensions, GetParam());
  EXPECT_TRUE(commands.contains("glDebugMessageCallbackARB"));
  // GL_ARB_vertex_attrib_binding has this one only together with 64-bit attributes.
  if (!extensions.contains("GL_ARB_vertex_attrib_64bit")) commands.erase("glVertexAttribLFormat");
  expect_implemented(commands);
}

TEST_F(EntryPointTest, AMissingCommandSaysItsName) {
  for (const std::string name : {"glAccumxOES", "glPathCommandsNV", "glWriteMaskEXT"}) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, call_with_zeros(name));
    EXPECT_THAT(last_message(), HasSubstr(name + ": Tessera does not implement"));
  }
}

TEST_F(EntryPointTest, AnAliasDoesWhatItsCommandDoes) {
  const GLuint buffer = generate(glGenBuffers);
  reinterpret_cast<PFNGLBINDBUFFERPROC>(eglGetProcAddress("glBindBufferARB"))(GL_ARRAY_BUFFER, buffer);
  EXPECT_TRUE(glIsBuffer(buffer));
}

}  // namespace
}  // namespace tessera::test
