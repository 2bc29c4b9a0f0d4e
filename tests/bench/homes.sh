# shellcheck shell=bash
# Throwaway homes for the benchmarks of queues, each with a client that does nothing.

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"
need_packages jq
build_targets programs bench-fill bench-measure
cmdq=$build/bin/cmdq
client=$root/tests/bench/client

# Under build/ rather than /tmp, which may be in memory and would make commits look free.
homes=$(mktemp -d "$build/bench.XXXXXX")
daemons=()
clean_up() {
  local home
  for home in "$homes"/cmdq*; do
    at "${home##*/}" sh -c "$cmdq web --stop; $cmdq stop" >/dev/null
  done
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}"
  wait
  rm -rf "$homes"
}
trap clean_up EXIT

# The environment of a home, as words.
words_of() { echo "HOME=$homes/$1 PATH=$homes:/usr/bin:/bin TS_SOCKET=$homes/$1/socket TMPDIR=$homes/$1 TS_MAXFINISHED=5000"; }

# at HOME COMMAND…
at() {
  local words
  read -ra words <<<"$(words_of "$1")"
  [[ -d $homes/$1 ]] || mkdir -p "$homes/$1"
  env -i -C "$homes/$1" "${words[@]}" "${@:2}"
}

# repeat COUNT HOME COMMAND…
repeat() {
  local count
  for ((count = 0; count < $1; count++)); do
    at "${@:2}" >/dev/null
  done
}

broker_of() { at "$1" "$cmdq" status --json | jq .broker.pid; }

# compare ROUNDS [NAME HOME COMMAND]…
declare -A daemon_of
compare() {
  local subjects=("$1")
  shift
  while (($# > 0)); do
    subjects+=("$1" /dev/null "$(words_of "$2") DAEMON=${daemon_of[$2]} $3")
    shift 3
  done
  env -i -C "$homes" "$build/tests/bench/bench-measure" "${subjects[@]}"
}

ln -s "$client" "$homes/claude"
