# How the scripts save a file, by the rules of the program's own results. It is sourced, not run.
# Slurm's merge job gets its text too, so it needs only a POSIX shell.
# shellcheck shell=sh

# is_ours FILE PATTERN: whether FILE is missing, or each line that is not blank matches the PATTERN.
is_ours() {
  [ -e "$1" ] || return 0
  [ -f "$1" ] && [ -r "$1" ] && ! LC_ALL=C grep -q -a -v -E "^\$|$2" "$1"
}

# require_ours FILE PATTERN: the same, with a message.
require_ours() {
  is_ours "$1" "$2" && return
  echo "error: $1 was not made by nq-par, or has been edited since. Rename or move it, and run the command again" >&2
  return 1
}

# save FILE TEXT: writes beside the file and then renames, so that a failure leaves it whole.
save() (
  target=$1
  if [ -L "$1" ]; then target=$(readlink -f -- "$1") || exit; fi
  draft=$(dirname "$target")/.nq-par-$(uname -n)-$$
  trap 'rm -f "$draft"' EXIT
  trap '' XFSZ
  if [ -e "$target" ]; then cp -p "$target" "$draft" || exit; fi
  printf '%s\n' "$2" >"$draft" && mv -f "$draft" "$target"
)

# What a merge of any release prints, and what Slurm adds when it ends a job.
merge_lines='^(Q\([0-9]+\) = [0-9,]+$|n=[0-9]+ (is incomplete|with [0-9,]+ closed)|[0-9,]+ units? from |Unfinished shards, '
merge_lines=$merge_lines'|  [0-9,]+ records? |Core time: |Confirmed by a |Not confirmed, |The total (matches|differs) |There is no published '
merge_lines=$merge_lines'|(error|warning|stopped): |Run that file|They were begun |Delete those two |slurmstepd|\[[-0-9T:.]+\] error: )'

# merge_into_result: merges the checkpoints in this folder, and prints and saves what that says.
merge_into_result() (
  status=0
  text=$(./nq-par merge -- *.nq 2>&1) || status=$?
  printf '%s\n' "$text"
  # A merge that was stopped, or lacks some work, does not replace a total.
  [ "$status" -lt 3 ] || ! grep -q -s -E '^(Q\(|n=.* has )' result.txt || exit "$status"
  require_ours result.txt "$merge_lines" && save result.txt "$text" && exit "$status"
)
