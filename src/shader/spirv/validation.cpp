#include "shader/spirv/validation.h"

#include <dlfcn.h>

#include <new>

#include "base/installation.h"
#include "shader/spirv/binary.h"
#include "shader/spirv/validator/interface.h"

namespace tessera::shader::spirv {
namespace {

using Validator = decltype(&tessera_validate_spirv);

Validator open_validator() {
  void* library = dlopen(installed_path("libexec/tessera/spirv-validator.so").c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library ? dlsym(library, "tessera_validate_spirv") : nullptr;
  if (!function) fail("the validator of SPIR-V cannot be loaded: {}", dlerror());
  return reinterpret_cast<Validator>(function);
}

}  // namespace

void validate(std::span<const uint32_t> words) {
  static const Validator validator = open_validator();
  char message[1024] = "";
  const TesseraSpirvVerdict verdict = validator(words.data(), words.size(), message, sizeof message);
  if (verdict == TesseraSpirvVerdict::out_of_memory) throw std::bad_alloc();
  if (verdict == TesseraSpirvVerdict::invalid) fail("the module is not valid: {}", message);
}

}  // namespace tessera::shader::spirv
