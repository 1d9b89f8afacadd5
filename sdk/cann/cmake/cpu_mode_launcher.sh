#!/bin/sh
# Runs a command of the C++ compiler. If its target links tikicpulib, the source is compiled as Ascend C instead.
for word; do
  case $word in -DASCSIM_CPU_MODE=*) part=${word#*=} ;; esac
done
[ -n "$part" ] || exec "$@"

# Drops the compiler, and any other launcher.
while [ "${1#-}" = "$1" ]; do shift; done
exec "$(dirname "$0")/../bin/bisheng" "--npu-soc=$part" --asc-aicore-lang "$@"
