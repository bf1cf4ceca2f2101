#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "shader/module.h"

// The SPIR-V front end (GL 4.6 core, 7.2.1 and appendix C).
namespace tessera::shader::spirv {

// Why the bytes are no SPIR-V module at all, or else nothing.
std::string check_format(std::span<const std::byte> bytes);

// What modules may ask for with OpExtension.
std::span<const char* const> extension_names();

using SpecializationValue = std::pair<uint32_t, uint32_t>;  // The id of a constant, and its bits.

// Mistakes in the request rather than in the module.
enum class Misuse : uint8_t { none, unknown_entry_point, wrong_stage, unknown_constant };

struct CompileResult {
  Ref<const Module> module;  // Null on failure.
  std::string log;
  Misuse misuse = Misuse::none;
};

CompileResult compile(Stage stage, std::span<const uint32_t> words, std::string_view entry_point,
                      std::span<const SpecializationValue> values);

}  // namespace tessera::shader::spirv
