// Direct state access, views, copies, clears and format queries.
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

GLuint create_texture(GLenum target) {
  GLuint texture = 0;
  glCreateTextures(target, 1, &texture);
  return texture;
}

GLuint create_storage(GLenum format, int width, int height, int levels = 1) {
  const GLuint texture = create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(texture, levels, format, width, height);
  return texture;
}

template <class Texel = Rgba8>
std::vector<Texel> texels_of(GLuint texture, size_t count, GLenum format = GL_RGBA, GLenum type = GL_UNSIGNED_BYTE,
                             int level = 0) {
  std::vector<Texel> texels(count);
  glGetTextureImage(texture, level, format, type, count * sizeof(Texel), texels.data());
  return texels;
}

GLint parameter_of(GLuint texture, GLenum pname) {
  GLint value = -1;
  glGetTextureParameteriv(texture, pname, &value);
  return value;
}

GLuint make_view(GLenum target, GLuint original, GLenum format, int level, int levels, int layer, int layers) {
  const GLuint view = generate(glGenTextures);
  glTextureView(view, target, original, format, level, levels, layer, layers);
  return view;
}

using NamedTextureTest = Gl46Test;

TEST_F(NamedTextureTest, IsFilledAndSampledWithoutTouchingABinding) {
  const GLuint texture = create_storage(GL_RGBA8, 1, 1);
  glTextureSubImage2D(texture, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 0);
  EXPECT_EQ(parameter_of(texture, GL_TEXTURE_TARGET), GL_TEXTURE_2D);
  glBindTextureUnit(0, texture);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), green);
  glBindTextureUnit(0, 0);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), black);
}

TEST_F(NamedTextureTest, NeedsAnObjectOfTheRightKind) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTextureStorage2D(generate(glGenTextures), 1, GL_RGBA8, 1, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glTextureStorage2D(create_texture(GL_TEXTURE_3D), 1, GL_RGBA8, 1, 1));
  EXPECT_THAT(last_message(), HasSubstr("GL_TEXTURE_3D"));
}

TEST_F(NamedTextureTest, CubeFacesCountAsLayers) {
  const GLuint cube = create_texture(GL_TEXTURE_CUBE_MAP);
  glTextureStorage2D(cube, 1, GL_RGBA8, 2, 2);
  const std::vector<Rgba8> texels = numbered_texels(24);
  glTextureSubImage3D(cube, 0, 0, 0, 0, 2, 2, 6, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels_of(cube, 24), texels);
  Rgba8 one;
  glGetTextureSubImage(cube, 0, 1, 0, 4, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof(one), &one);
  EXPECT_EQ(one, texels[17]);
}

TEST_F(NamedTextureTest, ReadsThatExceedTheirBufferWriteNothing) {
  const GLuint texture = create_storage(GL_RGBA8, 2, 1);
  std::vector<Rgba8> pixels(2, red);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, 7, pixels.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glReadnPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, 7, pixels.data()));
  EXPECT_THAT(pixels, Each(red));
}

TEST_F(NamedTextureTest, MultiBindGoesOnPastABadName) {
  const GLuint names[] = {create_texture(GL_TEXTURE_2D), 12345, create_texture(GL_TEXTURE_3D)};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindTextures(4, 3, names));
  GLint bound = 0;
  glGetIntegeri_v(GL_TEXTURE_BINDING_3D, 6, &bound);
  EXPECT_EQ(bound, names[2]);
}

TEST_F(NamedTextureTest, CubeArraysNeedWholeSquareCubes) {
  const GLuint cubes = create_texture(GL_TEXTURE_CUBE_MAP_ARRAY);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTextureStorage3D(cubes, 1, GL_RGBA8, 2, 2, 7));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glTextureStorage3D(cubes, 1, GL_RGBA8, 2, 4, 6));
  glTextureStorage3D(cubes, 1, GL_RGBA8, 2, 2, 12);
  glClearTexSubImage(cubes, 0, 0, 0, 8, 2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  glBindTextureUnit(0, cubes);
  EXPECT_EQ(look_up("samplerCubeArray", "texture(image, vec4(0, 1, 0, 1))"), green);
}

TEST_F(NamedTextureTest, AnImmutableOneKeepsItsLevelLimitsWithinItsLevels) {
  const GLuint texture = create_storage(GL_RGBA8, 8, 8, 3);
  glTextureParameteri(texture, GL_TEXTURE_BASE_LEVEL, 7);
  glTextureParameteri(texture, GL_TEXTURE_MAX_LEVEL, 1);
  EXPECT_EQ(parameter_of(texture, GL_TEXTURE_BASE_LEVEL), 2);
  EXPECT_EQ(parameter_of(texture, GL_TEXTURE_MAX_LEVEL), 1);
}

using TextureViewTest = Gl46Test;

TEST_F(TextureViewTest, SharesBitsUnderAnotherFormatAndOutlivesItsOriginal) {
  const GLuint original = create_storage(GL_RGBA8, 1, 1);
  const GLuint view = make_view(GL_TEXTURE_2D, original, GL_R32UI, 0, 1, 0, 1);
  const uint32_t word = 0xff00ff00;
  glTextureSubImage2D(view, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
  EXPECT_THAT(texels_of(original, 1), ElementsAre(green));
  glDeleteTextures(1, &original);
  EXPECT_THAT(texels_of<uint32_t>(view, 1, GL_RED_INTEGER, GL_UNSIGNED_INT), ElementsAre(word));
}

TEST_F(TextureViewTest, AViewOfAViewAddsTheirOffsets) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  glTextureStorage3D(array, 3, GL_RGBA8, 4, 4, 5);
  glClearTexSubImage(array, 2, 0, 0, 3, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &blue);
  const GLuint outer = make_view(GL_TEXTURE_2D_ARRAY, array, GL_RGBA8, 1, 99, 2, 99);
  const GLuint inner = make_view(GL_TEXTURE_2D, outer, GL_RGBA8, 1, 1, 1, 1);
  EXPECT_EQ(parameter_of(outer, GL_TEXTURE_VIEW_NUM_LAYERS), 3);
  EXPECT_EQ(parameter_of(inner, GL_TEXTURE_VIEW_MIN_LEVEL), 2);
  EXPECT_EQ(parameter_of(inner, GL_TEXTURE_VIEW_MIN_LAYER), 3);
  glBindTextureUnit(0, inner);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), blue);
}

TEST_F(TextureViewTest, RowsOfA1DArrayCountFromTheViewsFirstLayer) {
  const GLuint array = create_texture(GL_TEXTURE_1D_ARRAY);
  glTextureStorage2D(array, 1, GL_RGBA8, 1, 4);
  const GLuint view = make_view(GL_TEXTURE_1D_ARRAY, array, GL_RGBA8, 0, 1, 2, 2);
  // Rows and layers lie alike in memory, but each layer has a pending clear of its own.
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, view, 0);
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glTextureSubImage2D(view, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  EXPECT_THAT(texels_of(array, 4), ElementsAre(transparent, transparent, red, green));
  EXPECT_THAT(texels_of(view, 2), ElementsAre(red, green));
}

TEST_F(TextureViewTest, MipmapsStayInsideTheView) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  glTextureStorage3D(array, 2, GL_RGBA8, 2, 2, 2);
  glClearTexImage(array, 0, GL_RGBA, GL_UNSIGNED_BYTE, &red);
  glGenerateTextureMipmap(make_view(GL_TEXTURE_2D, array, GL_RGBA8, 0, 2, 1, 1));
  EXPECT_THAT(texels_of(array, 2, GL_RGBA, GL_UNSIGNED_BYTE, 1), ElementsAre(transparent, red));
}

TEST_F(TextureViewTest, SignedAndUnsignedBlocksAreDecodedApart) {
  const GLuint original = create_storage(GL_COMPRESSED_RED_RGTC1, 4, 4);
  const GLuint view = make_view(GL_TEXTURE_2D, original, GL_COMPRESSED_SIGNED_RED_RGTC1, 0, 1, 0, 1);
  const uint8_t block[8] = {127, 127};
  glCompressedTextureSubImage2D(original, 0, 0, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, sizeof(block), block);
  EXPECT_THAT(texels_of(original, 16), Each(Rgba8{127, 0, 0, 255}));
  glBindTextureUnit(0, view);
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), red);
}

TEST_F(TextureViewTest, RefusesOtherClassesAndTargets) {
  const GLuint original = create_storage(GL_RGBA8, 4, 4);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, make_view(GL_TEXTURE_2D, original, GL_RGB8, 0, 1, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, make_view(GL_TEXTURE_3D, original, GL_RGBA8, 0, 1, 0, 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, make_view(GL_TEXTURE_2D, original, GL_RGBA8, 1, 1, 0, 1));
}

using CopyImageTest = Gl46Test;

TEST_F(CopyImageTest, TexelsBecomeBlocksEvenAtARaggedEdge) {
  const GLuint texels = create_storage(GL_RG32UI, 2, 1);
  const uint32_t blocks[] = {0xf800f800, 0, 0x001f001f, 0};
  glTextureSubImage2D(texels, 0, 0, 0, 2, 1, GL_RG_INTEGER, GL_UNSIGNED_INT, blocks);
  const GLuint compressed = create_storage(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 5, 1);
  glCopyImageSubData(texels, GL_TEXTURE_2D, 0, 0, 0, 0, compressed, GL_TEXTURE_2D, 0, 0, 0, 0, 2, 1, 1);
  EXPECT_THAT(texels_of(compressed, 5), ElementsAre(red, red, red, red, blue));
}

TEST_F(CopyImageTest, SeesAClearThatIsStillPending) {
  bind_new_framebuffer();
  const GLuint renderbuffer = attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 128, 128);
  clear_to(green);
  const GLuint texture = create_storage(GL_RGBA8, 2, 1);
  glCopyImageSubData(renderbuffer, GL_RENDERBUFFER, 0, 63, 5, 0, texture, GL_TEXTURE_2D, 0, 0, 0, 0, 2, 1, 1);
  EXPECT_THAT(texels_of(texture, 2), Each(green));
}

TEST_F(CopyImageTest, RefusesRegionsOutsideEitherImage) {
  const GLuint a = create_storage(GL_RGBA8, 4, 4);
  const auto copy = [&](GLint from_x, GLint to_x, GLsizei width) {
    glCopyImageSubData(a, GL_TEXTURE_2D, 0, from_x, 0, 0, a, GL_TEXTURE_2D, 0, to_x, 1, 0, width, 1, 1);
  };
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(3, 0, 2));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(0, INT32_MAX, 2));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(0, INT32_MIN, 2));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(INT32_MAX, 0, INT32_MAX));
}

TEST_F(CopyImageTest, TheOlderExtensionNeedsIdenticalFormats) {
  const auto copy = [](GLuint from, GLuint to) {
    proc<PFNGLCOPYIMAGESUBDATAPROC>("glCopyImageSubDataNV")(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0,
                                                            0, 1, 1, 1);
  };
  const GLuint source = create_storage(GL_RGBA8, 1, 1);
  EXPECT_GL_ERROR(GL_NO_ERROR, copy(source, create_storage(GL_RGBA8, 1, 1)));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy(source, create_storage(GL_R32F, 1, 1)));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, copy(source, generate(glGenTextures)));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, copy(source, 99));
}

using ClearTextureTest = Gl46Test;

TEST_F(ClearTextureTest, FillsABoxAndNullMeansZero) {
  const GLuint texture = create_storage(GL_RGBA8, 3, 1);
  const Vec4 colour{0, 1, 0, 1};
  glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, colour.data());
  glClearTexSubImage(texture, 0, 1, 0, 0, 1, 1, 1, GL_RGBA, GL_FLOAT, nullptr);
  EXPECT_THAT(texels_of(texture, 3), ElementsAre(green, transparent, green));
}

TEST_F(ClearTextureTest, ReachesDepthAndStencilTogether) {
  const GLuint texture = create_storage(GL_DEPTH24_STENCIL8, 2, 1);
  const uint32_t value = 0x12345678;
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glClearTexImage(texture, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, &value));
  glClearTexImage(texture, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &value);
  EXPECT_THAT(texels_of<uint32_t>(texture, 2, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8), Each(value));
}

TEST_F(ClearTextureTest, ReachesEverySampleOfAnEdge) {
  const GLuint texture = create_texture(GL_TEXTURE_2D_MULTISAMPLE);
  glTextureStorage2DMultisample(texture, 4, GL_RGBA8, 2, 1, GL_TRUE);
  bind_new_framebuffer();
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  glEnable(GL_SAMPLE_MASK);
  glSampleMaski(0, 0b1000);
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glBindTextureUnit(0, texture);
  const auto last_samples = [] {
    draw_lookup("sampler2DMS", "texelFetch(image, ivec2(gl_FragCoord), 3)");
    return read_pixels({0, 0, 2, 1});
  };
  glClearTexSubImage(texture, 0, 1, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  EXPECT_THAT(last_samples(), ElementsAre(red, green));
  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &blue);
  EXPECT_THAT(last_samples(), Each(blue));
}

using ImageSizeTest = Gl46Test;

TEST_F(ImageSizeTest, StorageWhoseSizeWrapsIn32BitsIsOutOfMemory) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glTextureStorage3D(array, 1, GL_RGBA32F, 16384, 16384, 2048));
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glTextureStorage3D(array, 1, GL_R8, 16384, 16384, 16));
  EXPECT_EQ(parameter_of(array, GL_TEXTURE_IMMUTABLE_FORMAT), GL_FALSE);
  glTextureStorage3D(array, 1, GL_RGBA8, 1, 1, 2048);
  EXPECT_THAT(texels_of(array, 2048), Each(transparent));
}

TEST_F(ImageSizeTest, HugePixelStoreModesCannotWrapIntoABuffer) {
  const GLuint volume = create_texture(GL_TEXTURE_3D);
  glTextureStorage3D(volume, 1, GL_COMPRESSED_RGBA_BPTC_UNORM, 4, 4, 1);
  make_buffer(GL_PIXEL_PACK_BUFFER, std::vector<Vec4>(64));
  // Their product with the 16 bytes of a pixel, or of a block, is a multiple of 2 to the 64th.
  for (const GLenum mode : {GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES})
    glPixelStorei(mode, 1 << 30);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetTextureImage(volume, 0, GL_RGBA, GL_FLOAT, 0, nullptr));
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_SIZE, 16);
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_WIDTH, 4);
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_HEIGHT, 4);
  glPixelStorei(GL_PACK_COMPRESSED_BLOCK_DEPTH, 1);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetCompressedTextureImage(volume, 0, 0, nullptr));
}

TEST_F(ImageSizeTest, OffsetsNearTheLimitsOfAnIntegerTouchNothing) {
  const GLuint texture = create_storage(GL_RGBA8, 4, 4);
  clear_to(red);
  for (const GLint far : {INT32_MAX, INT32_MAX - 1, INT32_MIN}) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                    glClearTexSubImage(texture, 0, far, 0, 0, 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, &red));
    glCopyTextureSubImage2D(texture, 0, 0, 0, far, 0, 4, 4);
    glCopyTextureSubImage2D(texture, 0, 0, 0, 0, far, 4, 4);
  }
  EXPECT_THAT(texels_of(texture, 16), Each(transparent));
}

using CompressedStorageTest = Gl46Test;

TEST_F(CompressedStorageTest, PixelStoreModesSkipWholeBlocks) {
  const GLuint texture = create_storage(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4);
  const uint64_t blocks[] = {0xf800f800, 0xf800f800, 0xf800f800, 0x07e007e0};
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 8);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 4);
  glPixelStorei(GL_UNPACK_SKIP_ROWS, 4);
  const auto upload = [&] {
    glCompressedTextureSubImage2D(texture, 0, 0, 0, 4, 4, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 8, blocks);
  };
  upload();
  EXPECT_THAT(texels_of(texture, 16), Each(red));
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_SIZE, 8);
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_WIDTH, 4);
  glPixelStorei(GL_UNPACK_COMPRESSED_BLOCK_HEIGHT, 4);
  upload();
  EXPECT_THAT(texels_of(texture, 16), Each(green));
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload());
}

using FormatQueryTest = Gl46Test;

TEST_F(FormatQueryTest, AnswersForEachKindOfObject) {
  const auto ask = [](GLenum target, GLenum format, GLenum pname) {
    GLint64 value = -1;
    glGetInternalformati64v(target, format, pname, 1, &value);
    return value;
  };
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RGB9_E5, GL_INTERNALFORMAT_SUPPORTED), GL_TRUE);
  EXPECT_EQ(ask(GL_RENDERBUFFER, GL_RGB9_E5, GL_INTERNALFORMAT_SUPPORTED), GL_FALSE);
  EXPECT_EQ(ask(GL_TEXTURE_3D, GL_DEPTH_COMPONENT16, GL_MAX_WIDTH), 0);
  EXPECT_EQ(ask(GL_TEXTURE_3D, GL_R8, GL_MAX_COMBINED_DIMENSIONS), int64_t{1} << 33);
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RGB16F, GL_VIEW_COMPATIBILITY_CLASS), GL_VIEW_CLASS_48_BITS);
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RG16I, GL_IMAGE_COMPATIBILITY_CLASS), GL_IMAGE_CLASS_2_X_16);
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RG16I, GL_FILTER), GL_NONE);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, ask(GL_TEXTURE_2D, GL_NONE, GL_TEXTURE_WIDTH));
}

using ImageUnitTest = Gl46Test;

TEST_F(ImageUnitTest, TheLastUnitReachesOneLayerUnderAnotherFormat) {
  const GLuint array = create_texture(GL_TEXTURE_2D_ARRAY);
  glTextureStorage3D(array, 1, GL_RGBA8, 1, 1, 2);
  const GLint unit = get_integer(GL_MAX_IMAGE_UNITS) - 1;
  glBindImageTexture(unit, array, 0, GL_FALSE, 1, GL_WRITE_ONLY, GL_R32UI);
  const GLuint program = use_fragment_shader(
      "layout(r32ui) uniform uimage2D image; void main() { imageStore(image, ivec2(0), uvec4(0xff00ff00u)); }");
  glUniform1i(glGetUniformLocation(program, "image"), unit);
  fill_viewport();
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  EXPECT_THAT(texels_of(array, 2), ElementsAre(transparent, green));
}

TEST_F(ImageUnitTest, AnInvalidBindingLoadsZero) {
  const GLuint texture = create_storage(GL_RGBA8, 1, 1);
  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
  const auto load = [] { return look_up("layout(rgba8) image2D", "imageLoad(image, ivec2(0)).rgb, 1"); };
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  EXPECT_EQ(load(), white);
  glBindImageTexture(0, texture, INT32_MAX, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
  EXPECT_EQ(load(), black);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32F);
  EXPECT_EQ(load(), black);
}

using NamedFramebufferTest = Gl46Test;

TEST_F(NamedFramebufferTest, IsClearedAndBlittedWithoutBeingBound) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, create_storage(GL_RGBA8, 1, 1), 0);
  clear_to(red);
  glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, Vec4{0, 1, 0, 1}.data());
  draw_solid_rect({2, 0, 1, 1}, {0, 0, 1, 1});
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 1, 1, 1, 0, 2, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  EXPECT_THAT(read_pixels({0, 0, 3, 1}), ElementsAre(red, green, blue));
}

TEST_F(NamedFramebufferTest, ProgrammedSampleLocationsDecideCoverage) {
  const GLuint framebuffer = make_target(GL_RGBA8, 1, 1, 4);
  const GLfloat three_on_the_left[] = {0.1f, 0.1f, 0.2f, 0.5f, 0.3f, 0.9f, 9.0f, 0.5f};
  proc<PFNGLNAMEDFRAMEBUFFERSAMPLELOCATIONSFVARBPROC>("glNamedFramebufferSampleLocationsfvARB")(framebuffer, 0, 4,
                                                                                                three_on_the_left);
  const auto cover_left_half = [&](bool programs_locations) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_PROGRAMMABLE_SAMPLE_LOCATIONS_ARB, programs_locations);
    clear_to(black);
    glUseProgram(make_program("layout(location = 0) in vec4 p; void main() { gl_Position = vec4(min(p.x, 0), p.yzw); }",
                              "out vec4 colour; void main() { colour = vec4(1); }"));
    fill_viewport();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 1, 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return read_pixel(0, 0).r;
  };
  EXPECT_NEAR(cover_left_half(true), 191, 1);
  EXPECT_NEAR(cover_left_half(false), 128, 1);
}

TEST_F(NamedFramebufferTest, WithoutAttachmentsItHasItsDefaultSize) {
  bind_new_framebuffer();
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  const GLint widest = get_integer(GL_MAX_FRAMEBUFFER_WIDTH);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, widest);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 3);
  glViewport(0, 0, widest, 16);
  use_fragment_shader("void main() {}");
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  fill_viewport();
  glEndQuery(GL_SAMPLES_PASSED);
  GLint samples = 0;
  glGetQueryObjectiv(query, GL_QUERY_RESULT, &samples);
  EXPECT_EQ(samples, 3 * widest);
}

}  // namespace
}  // namespace tessera::test
