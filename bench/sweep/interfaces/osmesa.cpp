#include "bench/sweep/case.h"
// After the sweep's own choice of prototypes.
#include <GL/osmesa.h>

namespace tessera::sweep {
namespace {

class ClientBuffer final : public Window {
 public:
  ClientBuffer(Profile profile, Size size) : picture_(size) {
    require(profile != Profile::es, "OSMesa has no OpenGL ES");
    const int wanted[] = {OSMESA_DEPTH_BITS,
                          24,
                          OSMESA_STENCIL_BITS,
                          8,
                          OSMESA_PROFILE,
                          profile == Profile::core ? OSMESA_CORE_PROFILE : OSMESA_COMPAT_PROFILE,
                          OSMESA_CONTEXT_MAJOR_VERSION,
                          version_for(profile).major,
                          OSMESA_CONTEXT_MINOR_VERSION,
                          version_for(profile).minor,
                          0};
    context_ = OSMesaCreateContextAttribs(wanted, nullptr);
    require(context_, "OSMesa cannot make the context");
  }
  ~ClientBuffer() override {
    release();
    OSMesaDestroyContext(context_);
  }

  void make_current() override {
    require(
        OSMesaMakeCurrent(context_, picture_.bytes.data(), GL_UNSIGNED_BYTE, picture_.size.width, picture_.size.height),
        "OSMesaMakeCurrent failed");
  }
  void release() override { OSMesaMakeCurrent(nullptr, nullptr, GL_NONE, 0, 0); }
  void present() override { glFinish(); }

 private:
  kit::Picture picture_;
  OSMesaContext context_;
};

}  // namespace

std::unique_ptr<Window> open_window(Profile profile, Size size) {
  return std::make_unique<ClientBuffer>(profile, size);
}

}  // namespace tessera::sweep

// Debian's libOSMesa has these two, but does not export them.
void glQueryCounter(GLuint query, GLenum target) {
  static const auto call = reinterpret_cast<PFNGLQUERYCOUNTERPROC>(OSMesaGetProcAddress("glQueryCounter"));
  call(query, target);
}
void glVertexAttribLPointer(GLuint index, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  const auto call = reinterpret_cast<PFNGLVERTEXATTRIBLPOINTERPROC>(OSMesaGetProcAddress("glVertexAttribLPointer"));
  call(index, size, type, stride, pointer);
}
