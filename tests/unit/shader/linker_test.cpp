#include "shader/linker.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "ir/shader_interface.h"
#include "shader/glsl/compiler.h"

namespace tessera::shader {
namespace {

using testing::ElementsAre;

constexpr uint32_t first = ir::vertex_slot::first_varying;

std::unique_ptr<const LinkedProgram> link_pair(const std::string& vertex, const std::string& fragment,
                                               const LinkOptions& options = {}) {
  const std::array modules = {glsl::compile(Stage::vertex, "#version 330\n" + vertex).module,
                              glsl::compile(Stage::fragment, "#version 330\n" + fragment).module};
  if (!modules[0] || !modules[1]) return nullptr;
  LinkLog log;
  return link(modules, options, log);
}

constexpr const char* three_outputs = R"(
    in vec4 a, b, c; out vec4 wide, unread; flat out vec3 narrow;
    void main() { wide = a; unread = b; narrow = c.xyz; })";
constexpr const char* three_components_read = R"(
    in vec4 wide, unread; flat in vec3 narrow; out vec4 color;
    void main() { vec4 dead = unread; color = vec4(wide.yw, narrow.z, 1); })";

TEST(Linker, PacksOnlyTheComponentsThatAreRead) {
  const auto program = link_pair(three_outputs, three_components_read);
  ASSERT_TRUE(program);
  EXPECT_THAT(summarise(*program->code->stages[Stage::vertex]).outputs, ElementsAre(first, first + 1, first + 2));
  EXPECT_THAT(summarise(*program->code->stages[Stage::fragment]).inputs, ElementsAre(first, first + 1, first + 2));
  EXPECT_EQ(std::ranges::count(program->code->fragment.varyings, ir::Interpolation::flat, &ir::Varying::interpolation),
            1);
  EXPECT_EQ(program->attribute_mask, 0b101U);
  EXPECT_EQ(program->inputs.size(), 3U);
}

TEST(Linker, FeedbackKeepsUnreadOutputsAndSharesSlotsWithReadOnes) {
  const auto program = link_pair(three_outputs, three_components_read, {.captured_varyings = {"unread", "narrow"}});
  ASSERT_TRUE(program);
  EXPECT_EQ(summarise(*program->code->stages[Stage::vertex]).outputs.size(), 2U + 4 + 3);
  EXPECT_EQ(program->code->feedback.strides[0], 7 * sizeof(float));
}

TEST(Linker, UnusedUniformsTakeNoRoom) {
  const auto program =
      link_pair("uniform mat4 unused[64]; uniform vec3 shared_by_both; void main() {}",
                "uniform vec3 shared_by_both; out vec3 color; void main() { color = shared_by_both; }");
  ASSERT_TRUE(program);
  EXPECT_EQ(program->initial_uniform_words.size(), 3U);
  ASSERT_EQ(program->uniforms.size(), 1U);
  EXPECT_EQ(program->uniforms[0].stages, stage_bit(Stage::fragment));
}

TEST(Linker, AMissingPositionIsReportedOnce) {
  const std::array modules = {glsl::compile(Stage::vertex, "#version 130\nvoid main() {}").module};
  for (const bool separable : {false, true}) {
    LinkLog log;
    EXPECT_FALSE(link(modules, {.separable = separable}, log));
    EXPECT_EQ(log.text(), "error: the vertex shader does not write gl_Position, as it must before GLSL 1.40\n");
  }
}

}  // namespace
}  // namespace tessera::shader
