#!/usr/bin/env bash
# Builds build/ascsim-VERSION-linux-ARCHITECTURE.tar.gz, which runs on glibc 2.31 or later. Usage: archive.sh [ARCHITECTURE]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=packaging/debian_roots.sh
source packaging/debian_roots.sh

export ASCSIM_TARGET=${1:-$(uname -m)}
export ASCSIM_SYSROOT=$roots/$ASCSIM_TARGET
build=build/archive-$ASCSIM_TARGET
options=(-G Ninja --toolchain "$PWD/packaging/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release --log-level=WARNING)
! command -v ccache >/dev/null || options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

# build_library SOURCE_PACKAGE NAME CMAKE_OPTION...: Debian 12's version, whose own binary needs a later glibc.
build_library() {
  local notice=$ASCSIM_SYSROOT/usr/share/doc/$2/copyright work=$build-$1
  [[ ! -e $notice ]] || return 0
  rm -rf "$work"
  mkdir -p "$work"
  (cd "$work" && apt_in "$new_suite" "$ASCSIM_TARGET" source --download-only "$1" && dpkg-source -q --no-check -x ./*.dsc source)
  cmake -S "$work/source" -B "$work/build" "${options[@]}" -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX=/usr \
    -DCMAKE_INSTALL_LIBDIR="lib/$ASCSIM_TARGET-linux-gnu" -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" "${@:3}"
  DESTDIR=$ASCSIM_SYSROOT cmake --build "$work/build" --target install -j "$(nproc)" >/dev/null
  echo "$new_suite/$2/$(dpkg-parsechangelog -l "$work/source/debian/changelog" -S Version)" >>"$ASCSIM_SYSROOT/packages.txt"
  install -D -m 644 "$work/source/debian/copyright" "$notice"
  rm -r "$work"
}

unpack_sysroot "$ASCSIM_TARGET"
use_compiler_for "$ASCSIM_TARGET"
build_library fmtlib libfmt -DFMT_DOC=OFF -DFMT_TEST=OFF
build_library spdlog libspdlog -DSPDLOG_FMT_EXTERNAL=ON -DSPDLOG_BUILD_EXAMPLE=OFF

cmake -S . -B "$build" "${options[@]}" -DASCSIM_UNITY=ON -DASCSIM_BUILD_TESTS=OFF -DASCSIM_BUNDLE=ON
cmake --build "$build" -j "$(nproc)" -- -k 0
cpack --config "$build/CPackConfig.cmake" -G TGZ -B build
