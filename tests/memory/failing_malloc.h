#pragma once

#include <cstdint>

// This program replaces malloc and its kin, so that the driver's own calls of them can be counted and made to fail.
namespace tessera::test {

// Lets `successes` more of the driver's allocations succeed, and then refuses `failures` in a row. The driver must
// have been loaded.
void fail_allocations(int64_t successes, int64_t failures);
// Since the last call of the above.
int64_t allocation_count();

}  // namespace tessera::test
