#!/usr/bin/env bash
# Usage: scripts/slurm.sh N --shards K --out DIR [--grid CELLS] [SBATCH OPTION...]
#
# Counts the N×N board on a Slurm cluster: a job array with a task for each unfinished shard, and
# a merge that waits for it. Run the same command again to resubmit what is still unfinished.
#
#   --shards K    the number of shards
#   --out DIR     a folder that all nodes share, for checkpoints, logs and result.txt
#   --grid CELLS  a finer grid, for many shards of a small board
#
# Other options go to sbatch, as in: --partition long --cpus-per-task 16 --time 12:00:00
# Set NQ_PAR to use that program instead of building one.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

[[ ${1-} != -h && ${1-} != --help ]] || { print_help && exit; }
(($#)) || fail 2 "expected N --shards K --out DIR: see --help"
n=$1 shards='' out='' grid=1 site=()
shift
while (($#)); do
  case $1 in
    --shards=* | --out=* | --grid=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --shards) shards=${2-} ;;
    --out) out=${2-} ;;
    --grid) grid=${2-} ;;
    --) shift && continue ;;
    *) site+=("$1") && shift && continue ;;
  esac
  shift 2 || fail 2 "$1 needs a value"
done
require_number N "$n" 0 32
require_number --shards "$shards" 1 1000000
require_number --grid "$grid" 1 999999999
[[ -n $out ]] || fail 2 "expected --out DIR"
command -v sbatch >/dev/null || fail 1 "sbatch is not on the PATH"

mkdir -p "$out/logs" || fail 1 "cannot write to $out"
folder=$(cd "$out" && pwd)
settings="$n --shards $shards --grid $grid"
if [[ -s $out/settings && $(<"$out/settings") != "$settings" ]]; then
  fail 2 "$out holds the count '$(<"$out/settings")', not '$settings'"
fi
# The jobs run a copy, so that a rebuild can neither break them nor change the plan midway.
if [[ ! -x $out/nq-par ]]; then
  program=${NQ_PAR:-$(build_release "$root")} || fail 1 "nq-par does not build"
  cp "$(command -v "$program")" "$out/nq-par.new" || fail 1 "cannot copy $program to $out"
  mv "$out/nq-par.new" "$out/nq-par"
fi
cd "$folder"
echo "$settings" >settings

# A shard is finished once a merge no longer lists it. Before the first checkpoint none is.
unfinished=$(seq "$shards")
if [[ -n $(find . -maxdepth 1 -name '*.nq' -size +0 | head -n 1) ]]; then
  status=0
  json=$(./nq-par merge --json -- *.nq) || status=$?
  case $status in
    0)
      ./nq-par merge -- *.nq | tee result.txt
      exit
      ;;
    3) unfinished=$(json_field unfinished_shards <<<"$json" | tr , '\n') ;;
    *) fail 1 "the checkpoints in $out do not merge, so nothing was submitted" ;;
  esac
fi

# `arrays` has a line for each array so far: its job id, and the shard that its task 0 stands for.
# Shards that are still queued or running are left to their tasks.
touch arrays
queue=$(squeue --noheader --array --user "$(id -un)" --states PENDING,CONFIGURING,RUNNING,SUSPENDED,REQUEUED --format '%F %K')
active=$(awk 'FILENAME == "arrays" { first[$1] = $2; next } $1 in first { print $1, first[$1] + $2 }' arrays - <<<"$queue")
to_submit=$(awk 'NR == FNR { taken[$2]; next } !($1 in taken)' <(echo "$active") - <<<"$unfinished")
if [[ -z $to_submit ]]; then
  echo "Every unfinished shard is queued or running. To see how far they are: $out/nq-par merge $out/*.nq"
  exit
fi

# submit NAME OPTION... : prints the job id. Ours come last, so that they win over the site's.
submit() {
  local id
  id=$(sbatch --job-name "nq-par-$n-$1" "${site[@]}" --parsable --chdir "$PWD" --nodes 1 --ntasks 1 "${@:2}") ||
    fail 1 "sbatch refused the job; what was submitted before it stays"
  echo "${id%%;*}"
}

# An array's indices must stay below the site's MaxArraySize, so many shards take several arrays.
# A task finds its shard by an offset, and K is passed in: SLURM_ARRAY_TASK_COUNT would be wrong
# for a resubmitted subset. `exec` lets the counter get SIGTERM itself, and save.
width=$(scontrol show config 2>/dev/null | awk '$1 == "MaxArraySize" && $3 > 0 { print ($3 < 1000 ? $3 : 1000) }')
width=${width:-1000}
batches=$(awk -v width="$width" '
  { first = $1 - ($1 - 1) % width; tasks[first] = tasks[first] "," $1 - first }
  END { for (first in tasks) print first, substr(tasks[first], 2) }' <<<"$to_submit" | sort -n)
waits_for=$(cut -d ' ' -f 1 <<<"$active" | sort -u | tr '\n' ' ')
while read -r first tasks; do
  id=$(submit shard --array "$tasks" --requeue --open-mode append --output 'logs/%A_%a.log' --wrap "
    shard=\$(($first + SLURM_ARRAY_TASK_ID))
    exec ./nq-par $n --shard \$shard/$shards --checkpoint \$shard.nq --grid $grid --threads \${SLURM_CPUS_PER_TASK:-\${SLURM_CPUS_ON_NODE:-1}}")
  echo "$id $first" >>arrays
  waits_for+=" $id"
done <<<"$batches"

# After any outcome, so that result.txt also says what a failed or cancelled shard has left to do.
read -r -a ids <<<"$waits_for"
merge=$(submit merge --dependency "afterany$(printf ':%s' "${ids[@]}")" --output result.txt --open-mode truncate \
  --wrap 'exec ./nq-par merge -- *.nq')
echo "Submitted $(wc -l <<<"$to_submit") of $shards shards. Job $merge will merge them into $out/result.txt"
