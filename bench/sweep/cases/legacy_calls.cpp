// The cost of one call of the compatibility profile: alone ("legacy_call"), and with a tiny glBegin and glEnd pair
// after it ("legacy_change").
#include "bench/sweep/drawing.h"

namespace tessera::sweep {
namespace {

constexpr int calls_in_step = 256;
constexpr GLfloat colours[2][4] = {{0.9f, 0.3f, 0.1f, 1}, {0.2f, 0.5f, 0.8f, 1}};
constexpr GLubyte glyph[8] = {0x18, 0x24, 0x42, 0x7e, 0x42, 0x42, 0x42, 0x00};

enum List : GLuint { triangle_list = 1, material_list, spare_list };

struct Call {
  const char* name;
  void (*make)(int i);  // `i` is 0 and 1 in turn.
  void (*set)() = [] {};
};

void draw_triangle() {
  glBegin(GL_TRIANGLES);
  glNormal3f(0, 0.6f, 0.8f);
  for (const int corner : {0, 1, 2}) {
    glTexCoord2f(0.4f * static_cast<float>(corner), 0.1f);
    glVertex2i(2 + corner % 2 * 3, 2 + corner / 2 * 3);
  }
  glEnd();
}

void set_material(int i) {
  glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE, colours[i]);
  glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, colours[1 - i]);
  glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, 20);
}

void light() {
  for (const GLenum capability : {GL_LIGHTING, GL_LIGHT0, GL_LIGHT1, GL_DEPTH_TEST}) glEnable(capability);
}

void texture() {
  for (const GLuint name : {1, 2}) {
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 256, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 make_pixels(rgba8_pixels, {256, 256}).data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  }
  glEnable(GL_TEXTURE_2D);
}

template <GLbitfield groups>
void push_and_pop(int i) {
  i ? glPopAttrib() : glPushAttrib(groups);
}

void place_label(int i) { glRasterPos2f(8.25f, 2.25f + static_cast<float>(i)); }

void draw_label(int i) {
  glColor3fv(colours[i]);
  place_label(i);
  for (int letter = 0; letter < 3; ++letter) glBitmap(8, 8, 0, 0, 8, 0, glyph);
}

constexpr Call calls[] = {
    {"same_state",
     [](int) {
       glEnable(GL_LIGHTING);
       glLineWidth(1);
       glShadeModel(GL_SMOOTH);
     },
     light},
    {"material", set_material, light},
    {"light", [](int i) { glLightfv(GL_LIGHT0, GL_POSITION, colours[i]); }, light},
    {"lighting", [](int i) { (i ? glDisable : glEnable)(GL_LIGHTING); }, light},
    {"shade_model", [](int i) { glShadeModel(i ? GL_FLAT : GL_SMOOTH); }, light},
    {"line_width", [](int i) { glLineWidth(1 + static_cast<float>(i)); }},
    {"polygon_offset",
     [](int i) {
       glEnable(GL_POLYGON_OFFSET_FILL);
       glPolygonOffset(1, static_cast<float>(i));
     },
     light},
    {"blend", [](int i) { (i ? glDisable : glEnable)(GL_BLEND); }},
    {"scissor", [](int i) { glScissor(i, 0, 16, 12); }, [] { glEnable(GL_SCISSOR_TEST); }},
    {"translate", [](int i) { glTranslatef(i ? -4 : 4, 0, 0); }},
    {"push_matrix",
     [](int i) {
       glPopMatrix();
       glPushMatrix();
       glTranslated(4 * i, 0, 0);
       glRotatef(10, 0, 0, 1);
       glScalef(1, 1.1f, 1);
     },
     [] {
       light();
       glPushMatrix();
     }},
    {"get_matrix",
     [](int) {
       GLdouble matrix[16];
       glGetDoublev(GL_MODELVIEW_MATRIX, matrix);
     }},
    {"load_name", [](int i) { glLoadName(i); }},
    {"bind_texture", [](int i) { glBindTexture(GL_TEXTURE_2D, 1 + i); }, texture},
    {"texturing", [](int i) { (i ? glDisable : glEnable)(GL_TEXTURE_2D); }, texture},
    {"texture_environment", [](int i) { glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, i ? GL_REPLACE : GL_MODULATE); },
     texture},
    {"texture_part", [](int i) { glTexSubImage2D(GL_TEXTURE_2D, 0, 8 * i, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, glyph); },
     texture},
    {"new_texture",
     [](int) {
       const GLuint name = 3;
       glDeleteTextures(1, &name);
       glBindTexture(GL_TEXTURE_2D, name);
       glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
       glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, glyph);
     },
     texture},
    {"client_state",
     [](int) {
       glEnableClientState(GL_VERTEX_ARRAY);
       glVertexPointer(3, GL_FLOAT, 0, colours);
       glDisableClientState(GL_VERTEX_ARRAY);
     }},
    {"push_enables", push_and_pop<GL_ENABLE_BIT>, light},
    {"push_current", push_and_pop<GL_CURRENT_BIT | GL_LINE_BIT>, light},
    {"push_lighting", push_and_pop<GL_LIGHTING_BIT>, light},
    {"push_texture", push_and_pop<GL_TEXTURE_BIT>, texture},
    {"push_all", push_and_pop<GL_ALL_ATTRIB_BITS>, light},
    {"push_client", [](int i) { i ? glPopClientAttrib() : glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS); }},
    {"raster_position", place_label},
    {"lit_raster_position", place_label, light},
    {"label", draw_label},
    {"lit_label", draw_label, light},
    {"call_list", [](int) { glCallList(triangle_list); }, light},
    {"call_material_list", [](int i) { i ? glCallList(material_list) : set_material(1); }, light},
    {"new_list",
     [](int) {
       glNewList(spare_list, GL_COMPILE);
       draw_triangle();
       glEndList();
     }},
};

void compile(List list, void (*commands)()) {
  glNewList(list, GL_COMPILE);
  commands();
  glEndList();
}

SetUp call_case(const Call& call, bool draws) {
  return [&call, draws](const Stage& stage) -> Trial {
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, stage.size.width, 0, stage.size.height, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    compile(triangle_list, draw_triangle);
    compile(material_list, [] { set_material(0); });
    call.set();
    return {[&call, draws](int) {
      if (draws) glClear(all_buffers);
      for (int i = 0; i < calls_in_step; ++i) {
        call.make(i % 2);
        if (draws) draw_triangle();
      }
    }};
  };
}

}  // namespace

void add_legacy_call_cases(Catalog& catalog) {
  for (const Call& call : calls) {
    catalog.add_small("legacy_call", call.name, Needs::compatibility, call_case(call, false));
    catalog.add_small("legacy_change", call.name, Needs::compatibility, call_case(call, true));
  }
}

}  // namespace tessera::sweep
