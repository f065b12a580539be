#!/usr/bin/env bash
# Usage: scripts/regress.sh [BASE_REV] [--threshold PERCENT] [--report-only] [--json] [--out FILE]
#
# Builds BASE_REV (default: the parent commit) and the working tree, and has `nq-par regress` time
# the same counts on both. It prints each ratio of new to old with its 99% confidence interval.
#
#   --threshold PERCENT  a slowdown fails if its whole interval is above this (default 10)
#   --report-only        print the timing, but let only a wrong count fail
#   --json               print one JSON object in place of the table
#   --out FILE           where to keep the table (default target/regress/report.md)
#
# Exits with 1 for a wrong count or a clear slowdown, and 2 for bad usage, such as a BASE_REV that
# does not exist. With no parent commit, or a base that does not build, it says so and exits with 0.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

base='HEAD^' is_named=false threshold=10 json='' report_only=''
work=${CARGO_TARGET_DIR:-$root/target}/regress
out=$work/report.md
while (($#)); do
  case $1 in
    --threshold | --out)
      (($# > 1)) || fail 2 "$1 needs a value"
      if [[ $1 == --out ]]; then out=$2; else threshold=${2%\%}; fi
      shift
      ;;
    --report-only) report_only=$1 ;;
    --json) json=$1 ;;
    -h | --help) print_help && exit ;;
    -*) fail 2 "unknown option '$1': see --help" ;;
    *)
      if $is_named; then fail 2 "expected one base revision, but got '$base' and '$1'"; fi
      base=$1 is_named=true
      ;;
  esac
  shift
done
# The program checks this too, but only after minutes of building.
[[ $threshold =~ ^([0-9]{1,3}(\.[0-9]*)?|\.[0-9]+|1000)$ ]] ||
  fail 2 "invalid value '$threshold' for --threshold: expected a percentage from 0 to 1000, such as 10 or 2.5"
mkdir -p "$work" "$(dirname "$out")"
work=$(cd "$work" && pwd)
: >"$out" || fail 2 "cannot write to $out"

# skip REASON. A reason holds none of the user's text, so it needs no escaping.
skip() {
  echo "No timing comparison: $1" >"$out"
  [[ -z ${GITHUB_STEP_SUMMARY-} ]] || echo "No timing comparison: $1" >>"$GITHUB_STEP_SUMMARY"
  if [[ $json ]]; then echo "{\"counts\":[],\"skipped\":\"$1\"}"; else echo "No timing comparison: $1"; fi
  exit 0
}

if ! commit=$(git -C "$root" rev-parse --quiet --verify "$base^{commit}" 2>/dev/null); then
  reason="this checkout has no revision '$base'."
  if [[ $(git -C "$root" rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
    reason+=" It is a shallow clone: fetch more, as with 'git fetch --deepen 1'."
  fi
  if $is_named; then fail 2 "$reason"; else skip "$reason"; fi
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
program=$(build_release "$root") || fail 1 "the working tree does not build"
cp "$program" "$scratch/new"

# The base's program is kept for the next comparison with the same commit and compiler.
built="$commit $(cd "$root" && rustc --version) ${RUSTFLAGS-}"
if [[ $(cat "$work/built" 2>/dev/null) != "$built" ]]; then
  rm -f "$work/built"
  mkdir "$scratch/source"
  git -C "$root" archive "$commit" | tar -xm -C "$scratch/source"
  # Cargo would take one revision of this crate for the other, so the base has a target folder of
  # its own, cleaned of this crate. That starts as a copy, which saves building the dependencies.
  if [[ ! -d $work/base ]]; then
    mkdir "$work/base"
    cp -pR "$(dirname "$program")" "$work/base/"
  fi
  program=$(cd "$scratch/source" && cargo clean --quiet --release --package nq-par --target-dir "$work/base" &&
    build_release . --target-dir "$work/base") ||
    skip "the base, ${commit:0:12}, does not build: see cargo's messages."
  cp "$program" "$work/old"
  echo "$built" >"$work/built"
fi
cp "$work/old" "$scratch/old"

"$scratch/new" regress "$scratch/old" --label "${commit:0:12}" --threshold "$threshold" --out "$out" \
  ${report_only:+"$report_only"} ${json:+"$json"}
