#!/usr/bin/env bash
# Usage: scripts/slurm.sh N --shards K --out DIR [OPTION...] [SBATCH OPTION...]
#
# Counts the N×N board on a Slurm cluster: a job array with a task for each unfinished shard, and
# a merge that waits for it. The same command again always carries on from where things stand.
#
#   --shards K             the number of shards
#   --out DIR              a folder that all nodes share, for checkpoints, logs and result.txt
#   --grid CELLS           cut the count into more units of work, if there are too few for the shards
#   --memory SIZE          the memory that each count keeps within. Slurm's own limit is --mem
#   --count-option WORD    a further argument of each count, as in --count-option=--method=color-join
#   --merge-option WORD    a further sbatch argument of the merge, as in --merge-option=--time=30
#   --max-queued JOBS      keep at most so many jobs of this count in the queue
#   --test-only            have sbatch check the first array, and submit nothing
#   --quiet                print only errors and the result
#
# Other options go to sbatch, as in: --partition long --cpus-per-task 16 --time 12:00:00
# Set NQ_PAR to use that program instead of building one.
#
# Status: 0 if all that was asked for is queued or done, 1 on a failure, 2 on bad usage.
set -eo pipefail # Not -u: before bash 4.4, which clusters still run, it refuses an empty array.
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"
# shellcheck source=scripts/slurm-options.sh
source "$root/scripts/slurm-options.sh"
# shellcheck source=scripts/slurm-queue.sh
source "$root/scripts/slurm-queue.sh"

say() { [[ -n $quiet ]] || echo "$1"; }
lines() { grep -c . <<<"$1" || true; }

[[ $1 != -h && $1 != --help ]] || { print_help && exit; }
read_options "$@"
command -v sbatch >/dev/null || fail 1 "sbatch is not on the PATH"

settings="$n --shards $shards --grid $grid"
if [[ -s $out/settings && $(<"$out/settings") != "$settings" ]]; then
  fail 2 "$out holds the count '$(<"$out/settings")', not '$settings'"
fi
width=$(array_width)
if [[ -n $test_only ]]; then
  sbatch "${site[@]}" --test-only --nodes 1 --ntasks 1 --wrap true \
    --array "0-$(((shards < width ? shards : width) - 1))" || fail 1 "sbatch would refuse the shards"
  exit
fi

require_ours "$out/result.txt" "$merge_lines"
for list in arrays merges; do require_ours "$out/$list" '^[0-9]+( [0-9]+)?( [^ ]*)?$'; done
mkdir -p "$out/logs" || fail 1 "cannot write to $out"
# The jobs run a copy, so that a rebuild cannot break them.
if [[ ! -x $out/nq-par ]]; then
  require_ours "$out/nq-par" '^$'
  program=$(find_program)
  draft=$out/.nq-par-$HOSTNAME-$$
  cp "$program" "$draft" || { rm -f "$draft" && fail 1 "cannot copy $program to $out"; }
  mv "$draft" "$out/nq-par"
fi
cd -- "$out" >/dev/null

# The queue is read first. A shard that leaves it after that is at worst left for the next call.
touch arrays merges
queue=$(our_queue)
active=$(active_shards "$queue")

# A shard is finished once a merge no longer lists it. Before the first checkpoint none is.
unfinished=$(seq 1 "$shards") unlisted=0 plan="--grid $grid"
begun=$(find . -maxdepth 1 -name '*.nq' -size +0 -print -quit)
if [[ -n $begun ]]; then
  # The other shards take its plan. A program from before --plan-from began this count itself, and
  # its default plan is the right one.
  [[ $(./nq-par --help) != *--plan-from* ]] || plan="--plan-from $(quoted "$begun")"
  status=0
  json=$(./nq-par merge --json -- *.nq) || status=$?
  case $status in
    0)
      merge_into_result
      exit
      ;;
    3) ;;
    *) fail 1 "the checkpoints in $out do not merge, so nothing was submitted" ;;
  esac
  list='"unfinished_shards":\[([0-9,]*)\]'
  [[ $json =~ $list ]] || fail 1 "$out holds shards of different counts"
  unfinished=$(tr , '\n' <<<"${BASH_REMATCH[1]}")
  if [[ $json =~ \"unfinished_count\":([0-9]+) ]]; then
    unlisted=$((BASH_REMATCH[1] - $(lines "$unfinished")))
  fi
fi
[[ $count_options != *--plan-from* ]] || plan=''
to_submit=$(awk 'NR == FNR { taken[$2]; next } !($1 in taken)' <(echo "$active") - <<<"$unfinished")
waiting=$(($(lines "$to_submit") + unlisted))
# One place is kept for the merge.
to_submit=$(awk -v room=$((max_queued - 1 - $(lines "$active"))) 'NR <= room' <<<"$to_submit")

# All that sbatch has said, and what it said for the last submission.
messages=$(mktemp) last_messages=$(mktemp)
trap 'rm -f "$messages" "$last_messages"' EXIT

# Passes on each message of sbatch as it comes, but only once, since every halving repeats it.
relay() {
  local line
  while IFS= read -r line; do
    grep -q -x -F -e "$line" "$messages" || tee -a "$messages" <<<"$line" >&2
    echo "$line"
  done >"$last_messages"
}

# sbatch says "retrying" when the whole cluster's queue is full. It then tries again for two minutes,
# and if that failed, a further submission would only wait as long again.
is_queue_full() { grep -q retrying "$last_messages"; }

# submit NAME OPTION... : prints the job's id, and its cluster if it has one.
submit() {
  local job
  job=$({
    sbatch --job-name "nq-par-$n-$1" "${@:2}" --parsable --chdir "$PWD" --nodes 1 --ntasks 1 2>&1 >&3 | relay
  } 3>&1) || return
  [[ $job =~ ^[0-9]+(\;.+)?$ ]] || { echo "error: sbatch gave no job id, but '$job'" >&2 && return 1; }
  echo "${job/;/ }"
}

# An array's indices must stay below the site's limits, so many shards take several arrays. A task
# finds its shard by an offset, and K is passed in: SLURM_ARRAY_TASK_COUNT would be wrong for a
# resubmitted subset. `exec` lets the counter get SIGTERM itself, and save. SLURM_CPUS_ON_NODE is what
# the task was granted, where SLURM_CPUS_PER_TASK is only what somebody asked for.
# submit_array FIRST TASKS
submit_array() {
  local job id cluster
  job=$(submit shard "${site[@]}" --array "$2" --requeue --open-mode append --output 'logs/%A_%a.log' --wrap "
    shard=\$(($1 + SLURM_ARRAY_TASK_ID))
    exec ./nq-par $n --shard \$shard/$shards --checkpoint \$shard.nq $plan $count_options \
      --threads \${SLURM_CPUS_ON_NODE:-1}") || return
  read -r id cluster <<<"$job"
  echo "$settings" >settings
  echo "$id $1 $cluster" >>arrays
  arrays+=("$id")
  # A job can only wait for jobs of its own cluster, so the rest follow the first.
  [[ -z $cluster ]] || site+=(--clusters "$cluster")
}

# A limit on the jobs of a user or of the site refuses an array whole. Halving it finds what fits.
read -r -a arrays <<<"$(cut -d ' ' -f 1 <<<"$active" | sort -u | tr '\n' ' ')"
pinned=$(awk '$3 != "" { cluster = $3 } END { print cluster }' <<<"$active")
[[ -z $pinned ]] || site+=(--clusters "$pinned")
submitted=0 has_given_up=''
while [[ -n $to_submit ]] && ((width > 0)); do
  first=${to_submit%%$'\n'*}
  tasks=$(awk -v first="$first" -v width="$width" '$1 < first + width { print $1 - first }' <<<"$to_submit")
  count=$(lines "$tasks")
  if submit_array "$first" "$(paste -s -d , <<<"$tasks")"; then
    submitted=$((submitted + count))
    to_submit=$(tail -n +$((count + 1)) <<<"$to_submit")
  elif is_queue_full; then
    has_given_up=yes && break
  else
    width=$((count / 2))
  fi
done

# The merge runs after any outcome, so that result.txt also says what a failed shard has left to do.
# It takes the place of an earlier one that waits for fewer arrays.
merge=$(queued_merge "$queue")
read -r id cluster <<<"$merge"
# Job ids ascend, so a merge with a lower one than an array does not wait for it.
for array in "${arrays[@]}"; do ((array < ${id:-0})) || merge=''; done
if ((${#arrays[@]})) && [[ -z $merge && -z $has_given_up ]]; then
  [[ -z $id ]] || scancel ${cluster:+--clusters "$cluster"} "$id" || true
  cluster=$(awk -v id="${arrays[0]}" '$1 == id { cluster = $3 } END { print cluster }' arrays)
  # These would give it the resources of a shard.
  merge=$(
    unset SBATCH_EXCLUSIVE "${!SBATCH_MEM_@}" "${!SBATCH_GPU@}" "${!SBATCH_GRES@}"
    submit merge "${merge_site[@]}" ${cluster:+--clusters "$cluster"} \
      --dependency "afterany$(printf ':%s' "${arrays[@]}")" --output 'logs/%j.log' \
      --wrap "$(<"$root/scripts/save.sh")"$'\n'merge_into_result
  ) && echo "$merge" >>merges || merge=''
fi

if ((waiting)); then
  say "Submitted $submitted of $shards shards."
else
  say "Every unfinished shard is queued or running. To see how far they are: $out/nq-par merge $out/*.nq"
fi
[[ -z $merge ]] || say "Job ${merge%% *} will merge them into $out/result.txt"
((waiting == submitted)) || say "Not submitted yet: $((waiting - submitted)). The same command carries on."
[[ -z $has_given_up ]] || fail 1 "the cluster's queue is full; what was submitted stays, and the same command carries on"
[[ -z $to_submit ]] || fail 1 "sbatch refused some shards; what was submitted stays, and the same command carries on"
[[ -n $merge ]] || fail 1 "sbatch refused the merge; the same command submits it, or merges at the end"
