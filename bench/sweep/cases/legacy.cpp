// The compatibility profile's own ways to draw.
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

// A unit of the projection is a pixel.
struct Scene {
  int width, height;
  Bytes pixels;
};

struct Work {
  const char* name;
  void (*step)(const Scene& scene);
  void (*set)(const Scene& scene) = [](const Scene&) {};
  PixelKind kind = rgba8_pixels;
};

template <GLenum format = GL_RGBA, GLenum type = GL_UNSIGNED_BYTE>
void draw_pixels(const Scene& scene) {
  glWindowPos2i(0, 0);
  glDrawPixels(scene.width, scene.height, format, type, scene.pixels.data());
}

// Calls `draw` with the corner of each cell of 8x13 pixels.
template <class Draw>
void for_cells(const Scene& scene, Draw draw) {
  for (int y = 0; y < scene.height; y += 13) {
    for (int x = 0; x < scene.width; x += 8) draw(x, y);
  }
}

void draw_text(const Scene& scene) {
  for_cells(scene, [&](int x, int y) {
    if (x == 0) glWindowPos2i(0, y);
    glBitmap(8, 13, 0, 0, 8, 0, &scene.pixels[x]);
  });
}

void draw_quads(const Scene& scene) {
  for_cells(scene, [&](int x, int y) {
    glBegin(GL_QUADS);
    for (const int corner : {0, 1, 3, 2}) {
      glColor4ubv(&scene.pixels[4 * (y * scene.width + x)]);
      glNormal3f(0.1f * static_cast<float>(corner), 0, 0.9f);
      glTexCoord2i(corner % 2, corner / 2);
      glVertex2i(x + corner % 2 * 7, y + corner / 2 * 12);
    }
    glEnd();
  });
}

template <void (*draw)(const Scene&)>
void compile_list(const Scene& scene) {
  glNewList(1, GL_COMPILE);
  draw(scene);
  glEndList();
}
void call_list(const Scene&) { glCallList(1); }

template <GLenum... capabilities>
void enable(const Scene&) {
  (glEnable(capabilities), ...);
}

void enable_texture(const Scene&) {
  make_texture(texture_format(GL_RGBA8), {16, 16});
  glEnable(GL_TEXTURE_2D);
}

// A Bezier patch over most of the window, with a grid of cells.
void define_surface(const Scene& scene) {
  std::vector<kit::vec3> points;
  for (const float v : {0.1f, 0.4f, 0.9f}) {
    for (const float u : {0.1f, 0.4f, 0.9f})
      points.push_back(kit::vec3(u - 0.1f * v * u, v, 0) * kit::vec3(scene.width, scene.height, 0));
  }
  glMap2f(GL_MAP2_VERTEX_3, 0, 1, 3, 3, 0, 1, 9, 3, &points[0].x);
  glMapGrid2f(scene.width / 8, 0, 1, scene.height / 13, 0, 1);
  glEnable(GL_MAP2_VERTEX_3);
}

constexpr Work pixel_work[] = {
    {"draw_rgba", draw_pixels},
    {"draw_rgb", draw_pixels<GL_RGB>},
    {"draw_luminance", draw_pixels<GL_LUMINANCE>},
    {"draw_float", draw_pixels<GL_RGBA, GL_FLOAT>, enable<>, {GL_RGBA, GL_FLOAT}},
    {"draw_depth", draw_pixels<GL_DEPTH_COMPONENT, GL_FLOAT>, enable<GL_DEPTH_TEST>, {GL_RED, GL_FLOAT}},
    {"draw_stencil", draw_pixels<GL_STENCIL_INDEX>},
    {"draw_blended", draw_pixels,
     [](const Scene&) {
       glEnable(GL_BLEND);
       glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
     }},
    {"draw_zoomed", draw_pixels, [](const Scene&) { glPixelZoom(2, 3); }},
    {"draw_scaled_and_biased", draw_pixels,
     [](const Scene&) {
       glPixelTransferf(GL_RED_SCALE, 0.5f);
       glPixelTransferf(GL_BLUE_BIAS, 0.25f);
     }},
    {"draw_icons",
     [](const Scene& scene) {
       for_cells(scene, [&](int x, int y) {
         if (y > 100) return;
         glWindowPos2i(x, y);
         glDrawPixels(8, 8, GL_RGBA, GL_UNSIGNED_BYTE, &scene.pixels[4 * x]);
       });
     }},
    {"copy",
     [](const Scene& scene) {
       glWindowPos2i(1, 1);
       glCopyPixels(0, 0, scene.width, scene.height, GL_COLOR);
     }},
    {"bitmap",
     [](const Scene& scene) {
       glWindowPos2i(0, 0);
       glBitmap(scene.width, scene.height, 0, 0, 0, 0, scene.pixels.data());
     }},
    {"bitmap_text", draw_text},
    {"bitmap_text_placed",
     [](const Scene& scene) {
       for_cells(scene, [&](int x, int y) {
         glRasterPos2f(static_cast<float>(x) + 0.25f, static_cast<float>(y) + 0.25f);
         glBitmap(8, 13, 0, 0, 0, 0, &scene.pixels[x]);
       });
     }},
    {"bitmap_text_in_list", call_list, compile_list<draw_text>},
};

constexpr Work fixed_function_work[] = {
    {"immediate", draw_quads},
    {"list", call_list, compile_list<draw_quads>},
    {"compile_list",
     [](const Scene& scene) {
       compile_list<draw_quads>(scene);
       call_list(scene);
     }},
    {"lighting", draw_quads, enable<GL_LIGHTING, GL_LIGHT0, GL_LIGHT1, GL_COLOR_MATERIAL, GL_NORMALIZE>},
    {"material_per_face",
     [](const Scene& scene) {
       glBegin(GL_TRIANGLES);
       for_cells(scene, [](int x, int y) {
         const GLfloat colour[] = {static_cast<float>(x % 5) / 4, static_cast<float>(y % 3) / 2, 0.5f, 1};
         glMaterialfv(GL_FRONT, GL_AMBIENT_AND_DIFFUSE, colour);
         for (const int corner : {0, 1, 2}) glVertex2i(x + corner % 2 * 7, y + corner / 2 * 12);
       });
       glEnd();
     },
     enable<GL_LIGHTING, GL_LIGHT0>},
    {"fog", draw_quads, enable<GL_FOG>},
    {"alpha_test", draw_quads,
     [](const Scene&) {
       glEnable(GL_ALPHA_TEST);
       glAlphaFunc(GL_GREATER, 0.3f);
     }},
    {"texture", draw_quads, enable_texture},
    {"texture_generation", draw_quads,
     [](const Scene& scene) {
       enable_texture(scene);
       const GLfloat planes[2][4] = {{0.0131f, 0.0017f, 0, 0.01f}, {0.0013f, 0.0171f, 0, 0.01f}};
       for (const int axis : {0, 1}) {
         glTexGenfv(GL_S + axis, GL_EYE_PLANE, planes[axis]);
         glEnable(GL_TEXTURE_GEN_S + axis);
       }
     }},
    {"texture_combine", draw_quads,
     [](const Scene& scene) {
       enable_texture(scene);
       glActiveTexture(GL_TEXTURE1);
       enable_texture(scene);
       glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
       glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_ADD_SIGNED);
     }},
    {"clip_plane", draw_quads,
     [](const Scene&) {
       const GLdouble plane[] = {1, -0.7, 0, 0.33};
       glClipPlane(GL_CLIP_PLANE0, plane);
       glEnable(GL_CLIP_PLANE0);
     }},
    {"evaluator", [](const Scene& scene) { glEvalMesh2(GL_FILL, 0, scene.width / 8, 0, scene.height / 13); },
     define_surface},
    {"selection",
     [](const Scene& scene) {
       GLuint hits[4];
       glSelectBuffer(std::size(hits), hits);
       glRenderMode(GL_SELECT);
       draw_quads(scene);
       require(glRenderMode(GL_RENDER) == 1, "nothing was hit");
     }},
    {"feedback",
     [](const Scene& scene) {
       // A quad gives about 46 values, and has a cell of 104 pixels.
       std::vector<GLfloat> values(size_t{1} * (scene.width + 8) * (scene.height + 13) / 2);
       glFeedbackBuffer(std::ssize(values), GL_3D_COLOR, values.data());
       glRenderMode(GL_FEEDBACK);
       draw_quads(scene);
       require(glRenderMode(GL_RENDER) > 0, "nothing came back");
     }},
    {"matrices",
     [](const Scene& scene) {
       for_cells(scene, [](int x, int y) {
         glPushMatrix();
         glTranslated(x, y, 0);
         glRotatef(10, 0, 0, 1);
         glRecti(0, 0, 6, 10);
         glPopMatrix();
       });
     }},
    {"client_arrays",
     [](const Scene& scene) {
       for_cells(scene, [&](int x, int y) {
         const GLint corners[] = {x, y, x + 7, y, x, y + 12, x + 7, y + 12};
         glVertexPointer(2, GL_INT, 0, corners);
         glColorPointer(4, GL_UNSIGNED_BYTE, 0, &scene.pixels[4 * x]);
         glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
       });
     },
     [](const Scene&) {
       glEnableClientState(GL_VERTEX_ARRAY);
       glEnableClientState(GL_COLOR_ARRAY);
     }},
    {"describe_attributes",
     [](const Scene& scene) {
       for (int y = 0; y < scene.height; y += 13) {
         glPushAttrib(GL_ALL_ATTRIB_BITS);
         glColor3f(1, 0, 0);
         glRecti(0, y, 6, y + 10);
         glPopAttrib();
       }
     }},
};

SetUp legacy_case(const Work& work) {
  return [&](const Stage& stage) -> Trial {
    const Scene scene = {stage.size.width, stage.size.height, make_pixels(work.kind, stage.size)};
    glOrtho(0, scene.width, 0, scene.height, -1, 1);
    work.set(scene);
    return {[&work, scene](int) {
      glClear(all_buffers);
      work.step(scene);
    }};
  };
}

}  // namespace

void add_legacy_cases(Catalog& catalog) {
  for (const Work& work : pixel_work) catalog.add("pixels", work.name, Needs::compatibility, legacy_case(work));
  for (const Work& work : fixed_function_work) catalog.add("fixed", work.name, Needs::compatibility, legacy_case(work));
}

}  // namespace tessera::sweep
