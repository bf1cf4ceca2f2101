#pragma once

#include <optional>
#include <string>

#include "base/disk_cache.h"
#include "ir/compiler_protocol.h"

namespace tessera::exec {

// What tessera-jit has answered in this process or an earlier one. Its answer depends only on the request, which names
// the instruction set, and on its own build.
class CodeCache {
 public:
  // The user's cache for the installed compiler, which is never destroyed.
  static const CodeCache& shared();

  CodeCache(std::optional<DiskCache> disk, const std::string& compiler_path);

  std::optional<ir::CompileResult> load(const ir::CompileRequest& request) const;
  void store(const ir::CompileRequest& request, const ir::CompileResult& result) const;

 private:
  DiskCache::Key key_of(const ir::CompileRequest& request) const;

  std::optional<DiskCache> disk_;
  DiskCache::Key build_{};
};

}  // namespace tessera::exec
