#!/usr/bin/env bash
# Runs `ascsim test` as a Slurm job array, and merges the shards' reports into FOLDER/report.html and report.json.
# It waits for them, and gives the exit code of the whole.
# Usage: slurm.sh SHARDS FOLDER PATH... [OPTION...]
set -euo pipefail
shards=$1 folder=$2
shift 2

mkdir -p "$folder/shards"
rm -f "$folder"/shards/*.json "$folder"/report.{html,json}

array=$(sbatch --parsable --job-name ascsim --array "1-$shards" --output "$folder/shards/%a.log" /dev/stdin "$folder" "$@" <<'JOB'
#!/usr/bin/env bash
exec ascsim test "${@:2}" --jobs "$SLURM_CPUS_ON_NODE" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --resume "$1/finished" --mismatch-dir "$1/cases" --json "$1/shards/$SLURM_ARRAY_TASK_ID.json"
JOB
)

sbatch --wait --job-name ascsim-merge --dependency "afterany:${array%%;*}" --output "$folder/report.log" /dev/stdin "$folder" <<'JOB'
#!/usr/bin/env bash
exec ascsim merge "$1"/shards/*.json --html "$1/report.html" --json "$1/report.json"
JOB
