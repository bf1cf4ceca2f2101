#pragma once

#include "ir/builder.h"
#include "ir/function.h"

namespace tessera::exec {

// Adds `amount` to each of its arguments, a dense array of integers.
inline ir::Function adding_kernel(int32_t amount) {
  ir::Builder builder;
  const ir::Int item = ir::load_item<ir::Int>(ir::arguments(), ir::Extent::exact);
  ir::store_item(ir::arguments(), item + amount, ir::Extent::exact);
  return builder.finish();
}

}  // namespace tessera::exec
