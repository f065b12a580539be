#!/usr/bin/env bash
# Usage: scripts/regress.sh [BASE_REV] [--threshold PERCENT] [--report-only] [--out FILE]
#
# Builds BASE_REV (default: the parent commit) and the working tree, times the same counts on both
# in alternation, and prints each ratio of new to old with its 99% confidence interval.
#
#   --threshold PERCENT  a slowdown fails if its whole interval is above this (default 10)
#   --report-only        print the timing, but let only a wrong count fail
#   --out FILE           where to keep the table (default target/regress/report.md)
#
# Exits with 1 for a wrong count or a clear slowdown, and 2 for bad usage. With no base to compare
# with, it says why and exits with 0.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"
export LC_ALL=C

# Short runs, since the machine's speed drifts less between the two of a pair.
cases=(
  "11 --method array --threads 1"
  "14 --method bitmask --threads 1"
  "14 --method color-search --threads 1"
  "16 --method color-join --threads 1"
  "17 --method color-join --threads 2"
)
# A case gets more pairs, a batch at a time, while its interval still holds the threshold.
batch=20
most_pairs=100

base='' threshold=10 report_only=false
work=${CARGO_TARGET_DIR:-$root/target}/regress
out=$work/report.md
while (($#)); do
  case $1 in
    --threshold | --out)
      (($# > 1)) || fail 2 "$1 needs a value"
      if [[ $1 == --out ]]; then out=$2; else threshold=${2%\%}; fi
      shift
      ;;
    --report-only) report_only=true ;;
    -h | --help) print_help && exit ;;
    -*) fail 2 "unknown option '$1': see --help" ;;
    *)
      [[ -z $base ]] || fail 2 "expected one base revision, but got '$base' and '$1'"
      base=$1
      ;;
  esac
  shift
done
require_number --threshold "$threshold" 0 1000
mkdir -p "$work" "$(dirname "$out")"
work=$(cd "$work" && pwd)
: >"$out" || fail 2 "cannot write to $out"

say() {
  echo "$1" | tee -a "$out"
}

skip() {
  say "No timing comparison: $1"
  exit 0
}

if ! commit=$(git -C "$root" rev-parse --quiet --verify "${base:-HEAD^}^{commit}" 2>/dev/null); then
  reason="this checkout has no revision '${base:-HEAD^}'."
  if [[ $(git -C "$root" rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
    reason+=" It is a shallow clone: fetch ${base:-"the parent with 'git fetch --deepen 1'"}."
  fi
  skip "$reason"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
program=$(build_release "$root") || fail 1 "the working tree does not build"
cp "$program" "$scratch/new"

# The base is unpacked beside the checkout, and touched, or cargo would take it for the last base.
# Its program is kept for the next comparison with the same commit and compiler.
built="$commit $(cd "$root" && rustc --version) ${RUSTFLAGS-}"
if [[ $(cat "$work/built" 2>/dev/null) != "$built" ]]; then
  rm -f "$work/built"
  mkdir "$scratch/source"
  git -C "$root" archive "$commit" | tar -xm -C "$scratch/source"
  program=$(build_release "$scratch/source" --target-dir "$work/base") ||
    skip "the base, ${commit:0:12}, does not build: see cargo's messages."
  cp "$program" "$work/old"
  echo "$built" >"$work/built"
fi
cp "$work/old" "$scratch/old"

# time_case PROGRAM CASE: prints the count and the seconds. The program checks the count itself.
time_case() {
  local json
  # shellcheck disable=SC2086 # A case is several arguments.
  json=$("$scratch/$1" $2 --json --quiet) || return 1
  echo "$(json_field solutions <<<"$json") $(json_field seconds <<<"$json")"
}

say "Working tree against ${commit:0:12}. A ratio above 1 is a slowdown, and the threshold is $threshold%."
say "Seconds are medians of the runs, and a ratio is the median of the pairs' ratios."
say ""
say "| count | pairs | old s | new s | ratio | 99% interval | verdict |"
say "|---|--:|--:|--:|--:|--:|---|"
slower=0
for case in "${cases[@]}"; do
  time_case new "$case" >/dev/null || fail 1 "nq-par $case failed or gave a wrong count"
  if ! time_case old "$case" >/dev/null; then
    say "| $case | 0 | | | | | the base cannot run it |"
    continue
  fi
  : >"$scratch/pairs"
  for ((pair = 1; pair <= most_pairs; pair++)); do
    # Each goes first in turn, since the second of a pair finds the machine warmer.
    if ((pair % 2)); then order=(old new); else order=(new old); fi
    for side in "${order[@]}"; do
      time_case "$side" "$case" >"$scratch/$side.result" || fail 1 "nq-par $case failed on the $side side"
    done
    read -r old_count old_seconds <"$scratch/old.result"
    read -r new_count new_seconds <"$scratch/new.result"
    [[ $old_count == "$new_count" ]] || fail 1 "nq-par $case gave $new_count, but the base gave $old_count"
    echo "$old_seconds $new_seconds" >>"$scratch/pairs"
    if ((pair % batch == 0)); then
      row=$(awk -v threshold="$threshold" -f "$root/scripts/ratio.awk" "$scratch/pairs")
      [[ $row == *unclear* ]] || break
    fi
  done
  say "| $case | $row |"
  [[ $row != *SLOWER* ]] || slower=$((slower + 1))
done

echo "Saved in $out"
if ((slower > 0)) && ! $report_only; then
  fail 1 "$slower of ${#cases[@]} counts are clearly more than $threshold% slower"
fi
