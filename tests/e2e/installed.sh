# shellcheck shell=bash
# For the tests that use an installed cmdq. They set $work and $clients.
: "${work:?}" "${clients:?}"

set -o errtrace
trap 'echo "Failed at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR

# sealed NAME COMMAND…: in a home of its own, with $work/NAME/bin and the real client on the PATH.
sealed() {
  local home=$work/home-$1 address=http://127.0.0.1:9
  mkdir -p "$home/bin"
  [[ -e $home/bin/claude ]] || ln -s "$clients/claude" "$home/bin/claude"
  [[ ! -s $work/api/port ]] || address=http://127.0.0.1:$(<"$work/api/port")
  (cd "$home" && env -i HOME="$home" LANG=C.UTF-8 PATH="$work/$1/bin:$home/.local/bin:$home/bin:/usr/bin:/bin" \
    ANTHROPIC_BASE_URL="$address" CLAUDE_CODE_OAUTH_TOKEN=made-up-token CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 \
    DBUS_SYSTEM_BUS_ADDRESS="unix:path=$home/no-bus" "${@:2}")
}

# expect TEXT COMMAND…: it succeeds, and says that.
expect() {
  local output
  output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return 0
  printf 'Expected "%s" of: %s\n%s\n' "$1" "${*:2}" "$output"
  return 1
}

# refused TEXT COMMAND…: it fails, and says that.
refused() {
  local output
  ! output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return 0
  printf 'Expected a failure with "%s" of: %s\n%s\n' "$1" "${*:2}" "$output"
  return 1
}

await() {
  # shellcheck disable=SC2016 # It is the inner shell's argument.
  timeout 90 sh -c 'until [ -s "$1" ]; do sleep 0.05; done' sh "$1"
}

# start_api PROGRAM: the stand-in ends with this script, which holds its input.
start_api() {
  mkdir -p "$work/api"
  echo '{"Say hello": [{"text": "Hello from the stand-in."}]}' >"$work/api/script.json"
  exec 9> >("$1" "$work/api" >"$work/api/port")
  await "$work/api/port"
}

# What every way of installing must lead to.
main_job() {
  expect Connected sealed "$1" cmdq setup --yes
  expect cmdq@cmdq sealed "$1" claude plugin list
  sealed "$1" mkdir -p shop
  expect '#1' sealed "$1" cmdq add -C shop 'Say hello'
  expect Done sealed "$1" cmdq wait --timeout 200
  expect 'Hello from the stand-in.' sealed "$1" cmdq result 1
}

# under_a_running_task NAME COMMAND…: the task goes on through that command, in one run.
under_a_running_task() {
  local project=$work/home-$1/gate task
  rm -rf "$project"
  mkdir -p "$project"
  echo 'echo >begun; until [ -e go ]; do sleep 0.05; done' >"$project/wait"
  jq --arg prompt "Wait with $1" '.[$prompt] = [{tool: "Bash", input: {command: "sh wait"}}, {text: "The gate has opened."}]' \
    "$work/api/script.json" >"$work/api/next.json"
  mv "$work/api/next.json" "$work/api/script.json"
  task=$(sealed "$1" cmdq add -C gate --allow 'Bash(sh wait)' --json "Wait with $1" | jq .id)
  await "$project/begun"
  "${@:2}"
  sealed "$1" cmdq add -C gate 'Say hello' >/dev/null
  touch "$project/go"
  sealed "$1" cmdq wait --timeout 90 >/dev/null || true
  expect "\"status\":\"${ends_as-done}\"" sealed "$1" cmdq show "$task" --json
  expect '"runs":1,' sealed "$1" cmdq show "$task" --json
  expect 'The gate has opened.' sealed "$1" cmdq result "$task"
  expect 'takes over' sealed "$1" cmdq logs broker
}
