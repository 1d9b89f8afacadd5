#!/usr/bin/env bash
# Usage: demo.sh ASCSIM OUTPUT_FOLDER. Runs the kernel without its two flags, then with them.
set -euo pipefail
ascsim=$1 out=$2
cases=$(dirname "$0")/cases
mkdir -p "$out"

# Runs ascsim, and fails unless it exits as expected.
show() {
  local title=$1 expected=$2 status=0
  printf '\n=== %s\n$ ascsim %s\n\n' "$title" "${*:3}"
  "$ascsim" "${@:3}" || status=$?
  ((status == expected)) || { echo "demo: ascsim exited with $status, not $expected" >&2; exit 1; }
}

show "MaxPoolGrad as it was shipped: no V_S and no S_V flag" 1 \
  run "$cases/faulty_float16" --vcd "$out/faulty.vcd" --html "$out/faulty.html"
show "The same kernel with both flags" 0 \
  run "$cases/float16" --vcd "$out/mended.vcd" --html "$out/mended.html"

cat <<TEXT

The faulty run gave the right numbers too, as the device mostly did; ascsim reports the race either way.
To see the pipes and the findings in time:
  gtkwave $out/faulty.vcd $out/faulty.gtkw      (apt-get install gtkwave)
or open $out/faulty.html in a browser.
TEXT
