# Shared by the project's commands, which source it: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  ccache clang-19 cmake g++ khronos-api libastcenc-dev libcli11-dev libegl-dev libfmt-dev libgl-dev libglm-dev
  libglvnd-core-dev libglvnd-dev libgmock-dev libgtest-dev libhwy-dev libopengl-dev libpng-dev libstb-dev libwayland-dev
  libwayland-egl-backend-dev libx11-xcb-dev libxcb-shm0-dev libxxhash-dev libzstd-dev lld-19 llvm-19-dev ninja-build
  nlohmann-json3-dev python3 spirv-headers spirv-tools wayland-protocols
)

# Everything here writes to standard error, so that standard output is the command's own.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    return # Not Debian. CMake will name whatever is missing.
  fi
  local installed package missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing missing Debian packages${as_root:+ with sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update --quiet --quiet >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends \
    "${missing[@]}" >&2
}

# Builds the given targets, and says nothing if they are up to date. Commands that start together take turns.
build() {
  install_packages "${build_packages[@]}"
  mkdir -p "$root/build"
  (
    flock 9
    cd "$root"
    [[ -f build/build.ninja ]] || cmake --preset default >&2
    ninja -C build "$@" | sed -u -E '/^ninja: (Entering directory|no work to do)|Re-checking globbed/d' >&2
  ) 9>"$root/build/.lock"
}

# The same in build-KIND, where KIND is a value of TESSERA_SANITIZE.
build_sanitized() {
  install_packages "${build_packages[@]}" libclang-rt-19-dev
  [[ -f $root/build-$1/build.ninja ]] || cmake --preset default -S "$root" -B "$root/build-$1" -DTESSERA_SANITIZE="$1" >&2
  ninja -C "$root/build-$1" "${@:2}" >&2
}

# Becomes one of the Python programs in tools/.
run_tool() {
  PYTHONPATH=$root exec python3 -m "tools.$1" "${@:2}"
}
