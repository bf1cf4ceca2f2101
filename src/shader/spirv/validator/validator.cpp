#include <cstdio>
#include <new>
#include <spirv-tools/libspirv.hpp>

#include "shader/source_limits.h"
#include "shader/spirv/validator/interface.h"

TesseraSpirvVerdict tessera_validate_spirv(const uint32_t* words, size_t count, char* message, size_t message_size) {
  const auto report = [&](const char* text) { std::snprintf(message, message_size, "%s", text); };
  try {
    spvtools::SpirvTools tools(SPV_ENV_OPENGL_4_5);
    tools.SetMessageConsumer(
        [&](spv_message_level_t, const char*, const spv_position_t&, const char* text) { report(text); });
    spvtools::ValidatorOptions options;
    // Every access is bounded, so a block may be laid out as it likes.
    options.SetSkipBlockLayout(true);
    // Making names for messages takes time that grows with the square of the number of equal ones.
    options.SetFriendlyNames(false);
    // The time to validate grows with the cube of this depth.
    options.SetUniversalLimit(spv_validator_limit_max_control_flow_nesting_depth, tessera::shader::max_inlined_nesting);
    return tools.Validate(words, count, options) ? TesseraSpirvVerdict::valid : TesseraSpirvVerdict::invalid;
  } catch (const std::bad_alloc&) {
    return TesseraSpirvVerdict::out_of_memory;
  } catch (const std::exception& exception) {
    report(exception.what());
    return TesseraSpirvVerdict::invalid;
  }
}
