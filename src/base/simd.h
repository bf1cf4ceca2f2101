#pragma once

// Include this before any Highway header. It fixes the targets that vector code is compiled for, one for each Isa.
// Debian's shared libhwy needs libstdc++, so we use the headers alone and choose among the targets ourselves.
#include "base/settings.h"

// Highway's assertions, which sanitizers and debug builds turn on, call into that library.
#define HWY_IS_DEBUG_BUILD 0

#ifdef __x86_64__
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
// The function `name`, compiled in namespace HWY_NAMESPACE, in the build for `isa`.
#define TESSERA_TARGET_FOR(isa, name)              \
  ((isa) == ::tessera::Isa::avx512 ? &N_AVX3::name \
   : (isa) == ::tessera::Isa::avx2 ? &N_AVX2::name \
                                   : &HWY_STATIC_DISPATCH(name))
#else
#define HWY_COMPILE_ONLY_STATIC
#define TESSERA_TARGET_FOR(isa, name) (static_cast<void>(isa), &HWY_STATIC_DISPATCH(name))
#endif

#define TESSERA_BEST_TARGET(name) TESSERA_TARGET_FOR(::tessera::settings().isa, name)
