#!/usr/bin/env bash
# Runs the regression suite on the aarch64 archive under qemu-user, and compares it with the build in build/.
# Usage: check_aarch64.sh [HOW MANY TESTS, drawn at random]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=packaging/debian_roots.sh
source packaging/debian_roots.sh

[[ $(uname -m) == x86_64 ]] || fail "this compares aarch64 with x86-64, and runs on the latter"
packaging/archive.sh aarch64
# Debian 13's qemu is a static program. That of Debian 12 cannot map pages twice, which views need.
unpack "$roots/qemu" trixie x86_64 qemu-user

emulated=$PWD/build/emulated
rm -rf "$emulated"
mkdir -p "$emulated/prefix" "$emulated/tools"
tar -xf build/ascsim-*-linux-aarch64.tar.gz -C "$emulated/prefix" --strip-components=1

# wrap FILE COMMAND...
wrap() {
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"$emulated/$1"
  chmod +x "$emulated/$1"
}

# Only ascsim and the kernels are emulated. The programs that it starts are the host's, and work for aarch64.
for tool in ld objcopy; do
  wrap "tools/$tool" env LD_LIBRARY_PATH="$roots/tools/usr/lib/x86_64-linux-gnu" "$roots/tools/usr/bin/aarch64-linux-gnu-$tool"
done
wrap clang++ "${ASCSIM_CLANG:-clang++}" --target=aarch64-linux-gnu --sysroot="$roots/aarch64" \
  --gcc-toolchain="$roots/aarch64/usr" --ld-path="$emulated/tools/ld"
# qemu cannot pass on every real-time signal. glibc uses the first two, and ascsim some of the last.
wrap ascsim env QEMU_RTSIG_MAP='32 36 2,50 38 15' ASCSIM_CLANG="$emulated/clang++" PATH="$emulated/tools:$PATH" \
  "$roots/qemu/usr/bin/qemu-aarch64" -cpu neoverse-n1 -L "$roots/aarch64" "$emulated/prefix/bin/ascsim"

ASCSIM_OTHER_BUILD=$emulated/ascsim ASCSIM_SAMPLE=${1:-} build/tests/regression/regression_test \
  --gtest_also_run_disabled_tests --gtest_filter='*AnotherBuild*'
