#include <EGL/egl.h>

#include <regex>
#include <set>

#include "api/gl_test.h"
#include "api/registry.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;
using EntryPointTest = GlTest;

// The caller removes the arguments in both of our ABIs, so a command takes as many of these zeros as it needs.
void call_with_zeros(const std::string& name) {
  using Z = uintptr_t;
  const auto command =
      reinterpret_cast<void (*)(Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z)>(eglGetProcAddress(name.c_str()));
  command(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

// Commands that gl.xml files under an extension, but that exist only together with another which Tessera lacks.
const std::regex conditional_commands(
    "gl(Get)?NamedProgramLocalParameters?I\\w+|glVertexWeighthv?NV|glTexturePageCommitmentEXT");

// gl.xml does not say of every constant which command takes it, so limits and bindings are also known by their names.
const std::regex state_names("GL_(MAX|MIN|NUM)_\\w+|GL_\\w+_BINDING(_\\w+)?");
// Those that glGet* does not take after all.
const std::regex state_of_other_commands(
    "GL_(MIN|MAX)_EXT|GL_(BUFFER|UNIFORM_BLOCK|VERTEX_ATTRIB(_ARRAY_BUFFER)?|PROGRAM|WEIGHT_ARRAY_BUFFER)_BINDING(_ARB)"
    "?"
    "|GL_MAX_(WIDTH|HEIGHT|DEPTH|LAYERS|COMBINED_DIMENSIONS|NAME_LENGTH)|GL_NUM_SAMPLE_COUNTS"
    "|GL_(MAX_)?NUM_(ACTIVE_VARIABLES|COMPATIBLE_SUBROUTINES)|GL_MAX_PROGRAM_(?!TEXTURE_GATHER|MATRI)\\w+_ARB");
// Those that are state only beside fixed function.
const std::regex legacy_state(
    "GL_TEXTURE_[12]D|GL_VERTEX_ARRAY|GL_MAX_TEXTURE_COORDS_ARB|GL_(?!ELEMENT)\\w+_ARRAY_BUFFER_BINDING_ARB");

class RegistryWalk : public GlTest, public testing::WithParamInterface<Api> {
 protected:
  RegistryWalk()
      : GlTest({.api = GetParam()}), required(read_requirements(GetParam(), advertised_extensions(GetParam()))) {}

  static bool can_query(GLenum name) {
    std::array<GLint, 256> values{};
    glGetIntegerv(name, values.data());
    if (glGetError() == GL_NO_ERROR) return true;
    glGetIntegeri_v(name, 0, values.data());
    return glGetError() == GL_NO_ERROR;
  }

  const Requirements required;
};

INSTANTIATE_TEST_SUITE_P(EachApi, RegistryWalk, testing::Values(Api::core, Api::compatibility, Api::es, Api::es1));

TEST_P(RegistryWalk, EveryCommandIsImplementedAndSurvivesZeros) {
  EXPECT_GT(required.commands.size(), 140u);
  EXPECT_EQ(required.commands.contains("glBegin"), GetParam() == Api::compatibility);
  std::string missing;
  for (const std::string& name : required.commands) {
    call_with_zeros(name);
    if (name == "glBegin") call_with_zeros("glEnd");
    if (glGetError() == GL_NO_ERROR || std::regex_match(name, conditional_commands)) continue;
    if (std::regex_search(last_message(), std::regex("does not implement|not part of the context")))
      missing += name + " ";
  }
  EXPECT_EQ(missing, "");
}

TEST_P(RegistryWalk, AllStateCanBeQueried) {
  std::string missing;
  int count = 0;
  for (const Constant& constant : required.constants) {
    const bool is_state =
        constant.groups.find(",GetPName,") != std::string::npos || std::regex_match(constant.name, state_names);
    if (!is_state || std::regex_match(constant.name, state_of_other_commands)) continue;
    if ((GetParam() == Api::core || GetParam() == Api::es) && std::regex_match(constant.name, legacy_state)) continue;
    ++count;
    if (!can_query(constant.value)) missing += constant.name + " ";
  }
  EXPECT_GT(count, 100);
  EXPECT_EQ(missing, "");
}

TEST_P(RegistryWalk, CommandsOfOtherApisAreRefused) {
  for (const std::string name : {"glLoadIdentity", "glCreateProgram", "glLoadMatrixx", "glClearDepth"}) {
    call_with_zeros(name);
    EXPECT_EQ(glGetError(), required.commands.contains(name) ? GL_NO_ERROR : GL_INVALID_OPERATION) << name;
  }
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
