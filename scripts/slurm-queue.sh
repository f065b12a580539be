# What slurm.sh asks of Slurm: its limits, and which jobs of the count it still holds.
# It is sourced, not run.
#
# The folder of a count has two lists. `arrays` has a line `JOB FIRST [CLUSTER]` for each array, whose
# task 0 stands for shard FIRST. `merges` has a line `JOB [CLUSTER]` for each merge.
# shellcheck shell=bash disable=SC2154 # slurm-options.sh sets the variables.

# The most tasks in one array.
array_width() {
  local config cluster=${clusters%%,*}
  # scontrol asks one cluster at a time.
  [[ $cluster != all ]] || cluster=''
  config=$(scontrol ${cluster:+--clusters "$cluster"} show config) || {
    echo "warning: scontrol failed, so the size of an array is found by trial" >&2
    config=''
  }
  local width=1000 limit
  for limit in 'MaxArraySize *= *([0-9]+)' 'max_array_tasks=([0-9]+)'; do
    if [[ $config =~ $limit ]] && ((BASH_REMATCH[1] < width)); then width=${BASH_REMATCH[1]}; fi
  done
  ((width)) || fail 1 "this cluster allows no job arrays"
  echo "$width"
}

# A line `JOB TASK [CLUSTER]` for each of the user's jobs that has not ended, on the clusters that
# the count has used. The states that have ended are named, so that any other counts as alive.
our_queue() {
  local cluster
  while read -r cluster; do
    squeue ${cluster:+--clusters "$cluster"} --all --noheader --array --user "$(id -un)" --states all \
      --format '%F %K %T' </dev/null | awk -v cluster="$cluster" '
        /^[0-9]/ && $3 !~ /^(COMPLETED|CANCELLED|FAILED|TIMEOUT|NODE_FAIL|PREEMPTED|BOOT_FAIL|DEADLINE|OUT_OF_MEMORY)$/ {
          print $1, $2, cluster
        }' || fail 1 "squeue failed, so nothing was submitted"
  done < <(awk '{ print $3 }' arrays | sort -u)
}

# active_shards QUEUE: a line `JOB SHARD [CLUSTER]` for each shard in it.
active_shards() {
  awk 'FILENAME == "arrays" { first[$1, $3] = $2; next }
    ($1, $3) in first { print $1, first[$1, $3] + $2, $3 }' arrays - <<<"$1"
}

# queued_merge QUEUE: `JOB [CLUSTER]` of the last merge, if it is in it.
queued_merge() {
  awk 'FILENAME == "merges" { job = $1; cluster = $2; next }
    job != "" && $1 == job && $3 == cluster { print job, cluster }' merges - <<<"$1"
}
