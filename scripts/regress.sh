#!/usr/bin/env bash
# Usage: scripts/regress.sh [BASE_REV] [OPTION...]
#
# Builds BASE_REV (default: the parent commit) and the working tree, and has `nq-par regress` time
# the same counts on both. It prints each ratio of new to old with its 99% confidence interval.
#
#   --threshold PERCENT  a slowdown fails if its whole interval is above this (default 10)
#   --budget TIME        the most time to take, after the builds (default 1m)
#   --report-only        print the timing, but let no slowdown fail
#   --count ARGUMENTS    a count to time in place of the usual six; may be repeated
#   --json               print one JSON object in place of the table
#   --out FILE           where to keep the table (default target/regress/report.md)
#
# Set NQ_PAR to time that program instead of building the working tree. The base is built once and
# kept, so a node without Rust can use the one that another node left in the target folder.
#
# Exits with 1 for a wrong count, a clear slowdown or a BASE_REV that cannot be compared, and with 2
# for bad usage, such as a BASE_REV that does not exist. If none is given, and there is no parent
# commit or it does not build, it says so and exits with 0.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/common.sh"

base='HEAD^' is_named=false threshold=10 json='' report_only='' passed_on=()
target=${CARGO_TARGET_DIR:-$root/target}
work=$target/regress out=''
while (($#)); do
  case $1 in
    --threshold | --out | --count | --budget)
      (($# > 1)) || fail 2 "$1 needs a value"
      case $1 in
        --threshold) threshold=${2%\%} ;;
        --out) out=$2 ;;
        *) passed_on+=("$1" "$2") ;;
      esac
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
# What any release writes as the table, or in place of it.
table_lines='^(Timing against |Working tree against |Seconds are medians |No timing comparison: |\|.*(verdict|[-:]|ok|unclear|slower|skipped|SLOWER|run it) *\|$)'
if [[ -z $out ]]; then
  out=$work/report.md
  require_ours "$out" "$table_lines"
fi
mkdir -p "$work" "$(dirname "$out")"
work=$(cd "$work" && pwd)
[[ -w $out && ! -d $out || ! -e $out && -w $(dirname "$out") ]] || fail 2 "cannot write to $out"

# skip REASON. A reason holds none of the user's text, so it needs no escaping.
skip() {
  # An earlier table must not pass for this one. Any other file is left for a real table to replace.
  if is_ours "$out" "$table_lines" && [[ $out != /dev/* ]]; then save "$out" "No timing comparison: $1"; fi
  [[ -z ${GITHUB_STEP_SUMMARY-} ]] || echo "No timing comparison: $1" >>"$GITHUB_STEP_SUMMARY"
  if [[ $json ]]; then echo "{\"counts\":[],\"skipped\":\"$1\"}"; else echo "No timing comparison: $1"; fi
  exit 0
}

# copy_program FROM TO. macOS kills a program whose file has been written over since it last ran.
copy_program() {
  rm -f "$2"
  cp "$1" "$2"
}

# cannot_compare STATUS REASON: fails if the base was named, and skips otherwise.
cannot_compare() {
  if $is_named; then fail "$1" "$2"; else skip "$2"; fi
}

if ! commit=$(git -C "$root" rev-parse --quiet --verify "$base^{commit}" 2>/dev/null); then
  reason="this checkout has no revision '$base'."
  if [[ $(git -C "$root" rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
    reason+=" It is a shallow clone: fetch more, as with 'git fetch --deepen 1'."
  fi
  cannot_compare 2 "$reason"
fi

program=$(find_program)
# A build in another terminal must not change the program while it is being timed.
if [[ -z ${NQ_PAR-} ]]; then
  copy_program "$program" "$work/new"
  program=$work/new
fi

# The base's program is kept for the next comparison with the same commit and compiler.
kept=$(cat "$work/built" 2>/dev/null) || true
if ! compiler=$(cd "$root" && rustc --version 2>/dev/null); then
  [[ $kept == "$commit "* ]] || cannot_compare 1 \
    "there is no Rust here to build the base, ${commit:0:12}. With a build of it at hand, run: nq-par regress BUILD"
elif [[ $kept != "$commit $compiler ${RUSTFLAGS-}" ]]; then
  rm -f "$work/built"
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  git -C "$root" archive "$commit" | tar -xm -C "$scratch"
  # Cargo would take one revision of this crate for the other, so the base has a target folder of
  # its own, cleaned of this crate. That starts as a copy, which saves building the dependencies.
  if [[ ! -d $work/base ]]; then
    mkdir "$work/base"
    [[ ! -d $target/release ]] || cp -pR "$target/release" "$work/base/"
  fi
  old=$(cd "$scratch" && cargo clean --quiet --release --package nq-par --target-dir "$work/base" &&
    build_release . --target-dir "$work/base") ||
    cannot_compare 1 "the base, ${commit:0:12}, does not build: see cargo's messages."
  copy_program "$old" "$work/old"
  echo "$commit $compiler ${RUSTFLAGS-}" >"$work/built"
  rm -rf "$scratch"
fi

# `exec` lets the program get SIGTERM itself, and end the count that it is timing.
exec "$program" regress "$work/old" --label "${commit:0:12}" --threshold "$threshold" --out "$out" \
  ${passed_on[@]+"${passed_on[@]}"} ${report_only:+"$report_only"} ${json:+"$json"}
