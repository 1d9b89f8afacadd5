#!/usr/bin/env bash
# Runs the tutorial from this machine's archive, in a Debian 11 root that has only a clang and a shell.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=packaging/debian_roots.sh
source packaging/debian_roots.sh

host=$(uname -m)
packaging/archive.sh "$host"

root=$roots/fresh-$host
mapfile -t packages < <(with_dependencies "$old_suite" "$host" clang-16 bash dash coreutils grep)
unpack "$root" "$old_suite" "$host" "${packages[@]}"
ln -sf clang++-16 "$root/usr/bin/clang++"

rm -rf "${root:?}/home" "$root/tmp"
prefix="/home/my tools"
mkdir -p "$root$prefix" "$root"/{tmp,proc,dev}
touch "$root/dev/null"
tar -xf build/ascsim-*-linux-"$host".tar.gz -C "$root$prefix" --strip-components=1
cp -r "$root$prefix/share/doc/ascsim/examples/add" "$root/home/add"

# The tutorial's commands, but for those of CMake, and the verdicts that it prints.
# shellcheck disable=SC2016
awk '/^```/ { inside = $0 == "```sh"; next } inside && !/^(cmake|ctest) /' docs/tutorial.md >"$root/home/tutorial.sh"
verdicts='^(FAILED|PASSED|error: output|output `|add.cpp:[0-9]+: error|\+    |[0-9]+ passed, )'
grep -E "$verdicts" docs/tutorial.md >"$root/home/expected"

# A program that starts by itself, with the root's own C and C++ libraries.
cat >"$root/home/add/program.asc" <<'PROGRAM'
#include <iostream>
#include <stdexcept>
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void mark(__gm__ int* out) { AscendC::WriteGmByPassDCache(out, 42); }
const std::string opening = "the kernel wrote ";
int main() {
  int* on_device = nullptr;
  int value = 0;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(reinterpret_cast<void**>(&on_device), sizeof value, ACL_MEM_MALLOC_HUGE_FIRST);
  mark<<<1, nullptr, nullptr>>>(on_device);
  aclrtSynchronizeDevice();
  aclrtMemcpy(&value, sizeof value, on_device, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
  try {
    throw std::runtime_error(opening + std::to_string(value));
  } catch (const std::exception& error) {
    std::cout << error.what() << std::endl;
  }
}
PROGRAM
echo 'ascsim cc program.asc -o program && ./program' >>"$root/home/tutorial.sh"
echo 'the kernel wrote 42' >>"$root/home/expected"

# The mounts are seen only by these processes, and end with them.
# shellcheck disable=SC2016
unshare --map-root-user --mount --pid --fork --mount-proc="$root/proc" \
  sh -ec 'mount --bind /dev/null "$0/dev/null"; exec /usr/sbin/chroot "$0" "$@"' "$root" \
  env -i -C /home/add HOME=/home PATH="$prefix/bin:/usr/bin:/bin" bash -x ../tutorial.sh 2>&1 | tee "$root/home/printed"

! grep -vxFf "$root/home/printed" "$root/home/expected" || fail "the tutorial did not print those lines"
for file in add.html add.vcd ascsim.xml ascsim.sarif; do
  [[ -s $root/home/add/$file ]] || fail "the tutorial did not write $file"
done
echo "The tutorial ran on $(grep /libc6/ "$root/packages.txt"), and printed all $(wc -l <"$root/home/expected") verdicts."
