#pragma once

#include <cstdint>

namespace tessera {

// While one is alive, this thread rounds to nearest, flushes denormals and traps nothing, whatever the host program
// chose. Kernels and constant folding run inside one, so that their bits do not depend on the host.
class FloatEnvironment {
 public:
  FloatEnvironment() : saved_(read()) { write(driver_control); }
  ~FloatEnvironment() { write(saved_); }
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;

 private:
#ifdef __x86_64__
  using Control = uint32_t;
  static constexpr Control driver_control = 0x9fc0;  // MXCSR: all exceptions masked, FTZ and DAZ.
  static Control read() {
    Control control;
    asm volatile("stmxcsr %0" : "=m"(control) : : "memory");
    return control;
  }
  static void write(Control control) { asm volatile("ldmxcsr %0" : : "m"(control) : "memory"); }
#else
  using Control = uint64_t;
  static constexpr Control driver_control = 1 << 24;  // FPCR: FZ.
  static Control read() {
    Control control;
    asm volatile("mrs %0, fpcr" : "=r"(control) : : "memory");
    return control;
  }
  static void write(Control control) { asm volatile("msr fpcr, %0" : : "r"(control) : "memory"); }
#endif

  Control saved_;
};

}  // namespace tessera
