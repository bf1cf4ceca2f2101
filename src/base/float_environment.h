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
  friend class DefaultFloatEnvironment;

#ifdef __x86_64__
  using Control = uint32_t;
  static constexpr Control driver_control = 0x9fc0;  // MXCSR: all exceptions masked, FTZ and DAZ.
  static constexpr Control default_control = 0x1f80;
  static constexpr Control status_bits = 0x3f;
  static Control read() {
    Control control;
    asm volatile("stmxcsr %0" : "=m"(control) : : "memory");
    return control;
  }
  static void write(Control control) { asm volatile("ldmxcsr %0" : : "m"(control) : "memory"); }
#else
  using Control = uint64_t;
  static constexpr Control driver_control = 1 << 24;  // FPCR: FZ.
  static constexpr Control default_control = 0;
  static constexpr Control status_bits = 0;
  static Control read() {
    Control control;
    asm volatile("mrs %0, fpcr" : "=r"(control) : : "memory");
    return control;
  }
  static void write(Control control) { asm volatile("msr fpcr, %0" : : "r"(control) : "memory"); }
#endif

  Control saved_;
};

// The same with the environment that a process starts in, for the little arithmetic that entry points do. Nearly every
// host has left that alone, and then nothing is written, which is the slow part.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() : saved_(FloatEnvironment::read()) {
    if (differs()) FloatEnvironment::write(FloatEnvironment::default_control);
  }
  ~DefaultFloatEnvironment() {
    if (differs()) FloatEnvironment::write(saved_);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
  bool differs() const { return (saved_ & ~FloatEnvironment::status_bits) != FloatEnvironment::default_control; }

  FloatEnvironment::Control saved_;
};

}  // namespace tessera
