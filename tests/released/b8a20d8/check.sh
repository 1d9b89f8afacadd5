#!/bin/bash
# Runs the stored binaries with the ascsim given, and fails unless each doubles its input and shows its race.
set -euo pipefail
ascsim=$(realpath "$(command -v "${1:-ascsim}")")
cd "$(dirname "$0")"

tensors=(--arg 'x=float[64]:fill:3' --arg 'y=float[64]' --expect y=fill:6)
for binary in doubled.ask doubled_no_sources.ask; do
  clean=$("$ascsim" run "$binary" "${tensors[@]}" --arg racy=uint32:0)
  grep 'no findings, 1 output as expected' <<<"$clean"
  status=0
  racy=$("$ascsim" run "$binary" "${tensors[@]}" --arg racy=uint32:1) || status=$?
  ((status == 1))
  grep -F 'doubled.asc:21: error[pipe-race]' <<<"$racy"
done
