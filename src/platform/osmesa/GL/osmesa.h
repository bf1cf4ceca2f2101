/* The OSMesa interface, as Tessera implements it: OpenGL drawn into the program's own memory, with no window system.
 *
 * Create a context, bind it to a buffer with OSMesaMakeCurrent, draw, and call glFinish or glFlush: the buffer then
 * holds the picture. Link with -lOSMesa alone, which also has the gl* functions. */
#ifndef OSMESA_H
#define OSMESA_H

#include <GL/gl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the interface. */
#define OSMESA_MAJOR_VERSION 11
#define OSMESA_MINOR_VERSION 2
#define OSMESA_PATCH_VERSION 0

/* Formats: the order of a pixel's components in memory. Contexts with colour indices are refused. */
#define OSMESA_COLOR_INDEX GL_COLOR_INDEX
#define OSMESA_RGBA GL_RGBA
#define OSMESA_BGRA 0x1
#define OSMESA_ARGB 0x2
#define OSMESA_RGB GL_RGB
#define OSMESA_BGR 0x4
#define OSMESA_RGB_565 0x5

/* For OSMesaPixelStore and OSMesaGetIntegerv. */
#define OSMESA_ROW_LENGTH 0x10 /* Pixels from one row to the next. Zero, the default, means the width. */
#define OSMESA_Y_UP 0x11       /* Whether the bottom row comes first, as it does by default. */

/* For OSMesaGetIntegerv. */
#define OSMESA_WIDTH 0x20
#define OSMESA_HEIGHT 0x21
#define OSMESA_FORMAT 0x22
#define OSMESA_TYPE 0x23
#define OSMESA_MAX_WIDTH 0x24
#define OSMESA_MAX_HEIGHT 0x25

/* For OSMesaCreateContextAttribs, which also takes OSMESA_FORMAT. */
#define OSMESA_DEPTH_BITS 0x30
#define OSMESA_STENCIL_BITS 0x31
#define OSMESA_ACCUM_BITS 0x32
#define OSMESA_PROFILE 0x33 /* One of the next two. */
#define OSMESA_CORE_PROFILE 0x34
#define OSMESA_COMPAT_PROFILE 0x35
#define OSMESA_CONTEXT_MAJOR_VERSION 0x36
#define OSMESA_CONTEXT_MINOR_VERSION 0x37

typedef struct osmesa_context* OSMesaContext;
typedef void (*OSMESAproc)(void);

/* These return NULL, and say why on standard error, if there can be no such context. `share` may be NULL.
 * The first gives 24 bits of depth and 8 of stencil. The last takes pairs of a name and a value, ended by 0, and by
 * default gives the compatibility profile in OSMESA_RGBA with no other buffers. */
GLAPI OSMesaContext GLAPIENTRY OSMesaCreateContext(GLenum format, OSMesaContext share);
GLAPI OSMesaContext GLAPIENTRY OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits,
                                                      GLint accumulation_bits, OSMesaContext share);
GLAPI OSMesaContext GLAPIENTRY OSMesaCreateContextAttribs(const int* attributes, OSMesaContext share);

/* Does not touch the buffer, which may be freed already. */
GLAPI void GLAPIENTRY OSMesaDestroyContext(OSMesaContext context);

/* `type` is that of each component: GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_HALF_FLOAT or GL_FLOAT; or, for
 * OSMESA_RGB_565 alone, GL_UNSIGNED_SHORT_5_6_5. With a NULL context and buffer, releases the thread's context. */
GLAPI GLboolean GLAPIENTRY OSMesaMakeCurrent(OSMesaContext context, void* buffer, GLenum type, GLsizei width,
                                             GLsizei height);
GLAPI OSMesaContext GLAPIENTRY OSMesaGetCurrentContext(void);

/* These act on the current context. */
GLAPI void GLAPIENTRY OSMesaPixelStore(GLint name, GLint value);
GLAPI void GLAPIENTRY OSMesaGetIntegerv(GLint name, GLint* value);
/* Whether fragment colours are always clamped to [0, 1], or only in fixed-point buffers. */
GLAPI void GLAPIENTRY OSMesaColorClamp(GLboolean enable);

/* Gives unsigned depth values of 2 or 4 bytes, with rows in the colour buffer's order. From then on glFinish and
 * glFlush keep them up to date. They last until the context gets a buffer of another size, or is destroyed. */
GLAPI GLboolean GLAPIENTRY OSMesaGetDepthBuffer(OSMesaContext context, GLint* width, GLint* height,
                                                GLint* bytes_per_value, void** buffer);
GLAPI GLboolean GLAPIENTRY OSMesaGetColorBuffer(OSMesaContext context, GLint* width, GLint* height, GLint* format,
                                                void** buffer);

/* Finds any OSMesa* or gl* function. */
GLAPI OSMESAproc GLAPIENTRY OSMesaGetProcAddress(const char* name);

/* Tessera has no post-processing filters, and ignores requests for them. */
GLAPI void GLAPIENTRY OSMesaPostprocess(OSMesaContext context, const char* filter, unsigned quality);

#ifdef __cplusplus
}
#endif

#endif
