#!/usr/bin/env bash
# Usage: demo.sh ASCSIM OUTPUT_FOLDER. Finds the kernel's two races, proves them, and fixes them.
set -euo pipefail
ascsim=$1 out=$2
cases=$(dirname "$0")/cases
mkdir -p "$out"

# Runs ascsim, and fails unless it exits as expected. `lines` is a sed script that picks what is new in its report.
show() {
  local title=$1 expected=$2 lines=$3 status=0
  printf '\n=== %s\n$ ascsim %s\n\n' "$title" "${*:4}"
  "$ascsim" "${@:4}" | sed -nE "$lines" || status=$?
  ((status == expected)) || { echo "demo: ascsim exited with $status, not $expected" >&2; exit 1; }
}

show "Find: MaxPoolGrad as it was shipped, with no V_S and no S_V flag" 1 p \
  run "$cases/faulty_float16" --vcd "$out/faulty.vcd" --html "$out/faulty.html"
show "Prove: that run gave the right numbers, as the device mostly did. A legal schedule gives these" 1 \
  '/error\[/p; /^witness:/,/^help:/{/^help:/!p}' \
  run "$cases/faulty_float16" --witness
show "Fix: the fewest syncs, verified on a copy" 1 '/^fix:/,$ p' \
  run "$cases/faulty_float16" --fix-patch "$out/fix.patch"
[[ -s $out/fix.patch ]] || { echo "demo: ascsim offered no patch" >&2; exit 1; }
printf '\n'
cat "$out/fix.patch"
show "The kernel with the two flags that its authors added" 0 p \
  run "$cases/float16" --vcd "$out/fixed.vcd" --html "$out/fixed.html"

cat <<TEXT

To see the pipes and the findings in time:
  gtkwave $out/faulty.vcd $out/faulty.gtkw      (apt-get install gtkwave)
or open $out/faulty.html in a browser.
TEXT
