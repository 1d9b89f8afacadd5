#!/bin/bash
# Prints, as a Markdown table, the cycles of both strategies of adaptive_avg_pool3d as the window grows.
#
# usage: sweep.sh [OUTPUTS [SIDE...]]
# Each window is a cube of SIDE^3 float32 elements. OUTPUTS, their number, is a multiple of 8.
# ASCSIM names the executable, if it is not `ascsim` on the PATH.
set -euo pipefail

outputs=${1:-512}
sides=("${@:2}")
((${#sides[@]} > 0)) || sides=(1 2 3 4 5 6 7 8 10 12)
for number in "$outputs" "${sides[@]}"; do
  [[ $number =~ ^[1-9][0-9]{0,8}$ ]] || { echo "sweep.sh: '$number' is not a positive number of up to 9 digits" >&2; exit 2; }
done
((outputs % 8 == 0)) || { echo "sweep.sh: OUTPUTS is $outputs, not a multiple of 8" >&2; exit 2; }

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# cycles STRATEGY SIDE
cycles() {
  jq -n --arg strategy "$1" --argjson length $((2 * $2)) --argjson channels $((outputs / 8)) '{
    format: 1, operator: "adaptive_avg_pool3d", strategy: $strategy,
    attributes: {output_size: [2, 2, 2], data_format: "NCDHW"},
    inputs: {x: {dtype: "float32", shape: [1, $channels, $length, $length, $length], fill: 1}},
    outputs: {y: {dtype: "float32", shape: [1, $channels, 2, 2, 2], fill: 1}}}' >"$folder/case.json"
  "${ASCSIM:-ascsim}" run "$folder/case.json" --werror --json "$folder/report.json" >"$folder/log" 2>&1 ||
    { cat "$folder/log" >&2; return 1; }
  jq '.launches[0].cycles' "$folder/report.json"
}

echo '| Window | simt | big_kernel | Faster |'
echo '|--:|--:|--:|---|'
for side in "${sides[@]}"; do
  simt=$(cycles simt "$side")
  big=$(cycles big_kernel "$side")
  faster=simt
  ((simt <= big)) || faster=big_kernel
  echo "| $((side ** 3)) | $simt | $big | $faster |"
done
