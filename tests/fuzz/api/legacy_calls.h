#pragma once

// The commands of the compatibility profile.
#include "call_kinds.h"

namespace tessera::fuzz {

// Lists that called one another in a circle could ask for 2^64 steps.
inline void call_earlier_list(GLuint called) {
  GLint open = -1;
  glGetIntegerv(GL_LIST_INDEX, &open);
  if (open == 0 || std::cmp_less(called, open)) glCallList(called);
}

inline void draw_client_arrays(GLenum layout, const void* data, GLenum mode, GLsizei count) {
  glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
  glBindVertexArray(0);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
  glInterleavedArrays(layout, 0, data);
  glDrawArrays(mode, 0, count);
  glDisableClientState(GL_VERTEX_ARRAY);
  glPopClientAttrib();
}

inline void draw_primitive(GLenum mode, const GLfloat* positions) {
  glBegin(mode);
  for (int vertex = 0; vertex < 5; ++vertex) glVertex3fv(positions + 3 * vertex);
  glEnd();
}

inline Commands immediate_commands() {
  const Kind map{{GL_MAP2_VERTEX_3, GL_MAP2_COLOR_4, GL_MAP1_VERTEX_4}};
  const Kind order{{2, 1, 4, 30}, tame_number};
  const Kind stride{{4, 3, 16}, tame_number};
  const Kind step{{0, 3, -2}, tame_number};
  return {
      command(draw_primitive, primitive, reals),
      command(glBegin, primitive),
      command(glEnd),
      command(glVertex4d, real, real, real, real),
      command(glColor4f, real, real, real, real),
      command(glNormal3f, real, real, real),
      command(glMultiTexCoord2f, Kind{{GL_TEXTURE0, GL_TEXTURE1}}, real, real),
      command(glEdgeFlag, flag),
      command(glMaterialfv, face, Kind{{GL_DIFFUSE, GL_SHININESS, GL_EMISSION}}, reals),
      command(glRectf, real, real, real, real),
      command(glNewList, name, Kind{{GL_COMPILE_AND_EXECUTE, GL_COMPILE}}),
      command(glEndList),
      command(call_earlier_list, name),
      command(glDeleteLists, name, small),
      command(glMap2f, map, real, real, stride, order, real, real, stride, order, client),
      command(glMapGrid2f, size, real, real, size, real, real),
      command(glEvalMesh2, Kind{{GL_FILL, GL_LINE, GL_POINT}}, step, step, step, step),
      command(glEvalCoord2f, real, real),
      command(glSelectBuffer, size, results),
      command(glFeedbackBuffer, size, Kind{{GL_4D_COLOR_TEXTURE, GL_2D}}, results),
      command(glRenderMode, Kind{{GL_RENDER, GL_SELECT, GL_FEEDBACK}}),
      command(glPushName, name),
      command(glRasterPos4f, real, real, real, real),
      command(glBitmap, size, size, real, real, real, real, unpacked),
      command(glAccum, Kind{{GL_LOAD, GL_ACCUM, GL_RETURN}}, real),
      command(draw_client_arrays, Kind{{GL_V2F, GL_C4UB_V3F, GL_T4F_C4F_N3F_V4F}, tame_number}, client,
              Kind{primitive.values, tame_number}, vertices),
  };
}

inline Commands fixed_function_commands() {
  const Kind capability{{GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_FOG, GL_ALPHA_TEST, GL_CLIP_PLANE0,
                         GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_GEN_S, GL_POINT_SPRITE,
                         GL_POINT_SMOOTH, GL_LINE_STIPPLE, GL_POLYGON_STIPPLE, GL_MAP2_VERTEX_3, GL_AUTO_NORMAL}};
  return {
      command(glEnable, capability),
      command(glDisable, capability),
      command(glMatrixMode, Kind{{GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE}}),
      command(glLoadMatrixf, reals),
      command(glRotatef, real, real, real, real),
      command(glPushMatrix),
      command(glPopMatrix),
      command(glLightfv, Kind{{GL_LIGHT0}}, Kind{{GL_POSITION, GL_SPOT_CUTOFF, GL_SPECULAR}}, reals),
      command(glFogfv, Kind{{GL_FOG_DENSITY, GL_FOG_END, GL_FOG_COLOR}}, reals),
      command(glTexEnvi, Kind{{GL_TEXTURE_ENV}}, Kind{{GL_TEXTURE_ENV_MODE, GL_COMBINE_RGB, GL_SRC0_RGB}},
              Kind{{GL_COMBINE, GL_DECAL, GL_DOT3_RGB, GL_TEXTURE1}}),
      command(glAlphaFunc, comparison, real),
      command(glShadeModel, Kind{{GL_FLAT, GL_SMOOTH}}),
      command(glLineStipple, small, place),
      command(glPolygonStipple, unpacked),
      command(glPixelTransferf, Kind{{GL_RED_SCALE, GL_DEPTH_BIAS, GL_INDEX_SHIFT, GL_MAP_COLOR, GL_MAP_STENCIL}},
              real),
      command(glPixelMapfv, Kind{{GL_PIXEL_MAP_R_TO_R, GL_PIXEL_MAP_S_TO_S, GL_PIXEL_MAP_I_TO_R}}, size, unpacked),
      command(glPushAttrib, Kind{{GL_ALL_ATTRIB_BITS}}),
      command(glPopAttrib),
  };
}

}  // namespace tessera::fuzz
