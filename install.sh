#!/bin/sh
# shellcheck shell=sh
# Installs cmdq from a release's archives, with no compiler and no root. `cmdq update`, the npm
# package and scripts/install use it too. All of it is in functions, so that a download of this file
# that is cut short does nothing.
set -eu
unset CDPATH

usage() {
  cat <<'TEXT'
usage: install.sh [--from ADDRESS_OR_FOLDER] [--prefix FOLDER] [--no-setup] [--newest]

  --from      Where SHA256SUMS and the archives are. By default, where this script came from.
  --prefix    Instead of ~/.local.
  --no-setup  Do not offer `cmdq setup`.
  --newest    Only print the version that is there.

For other installers: --from may be an unpacked archive, and CMDQ_WAY and CMDQ_SOURCE are noted
for `cmdq update` as how cmdq was installed and where newer ones are.
TEXT
}

stop() {
  printf 'install.sh: %s\n' "$*" >&2
  exit 1
}

with_home() {
  case $1 in
    \~ | \~/*) echo "$HOME${1#?}" ;;
    *) echo "$1" ;;
  esac
}

read_options() {
  from='' prefix=${HOME-}/.local offers_setup=yes only_looks=''
  while [ $# -gt 0 ]; do
    option=$1
    shift
    case $option in
      --from=* | --prefix=*) set -- "${option%%=*}" "${option#*=}" "$@" ;;
      --from | --prefix)
        [ -n "${1-}" ] || stop "$option needs a value."
        if [ "$option" = --from ]; then from=$(with_home "$1"); else prefix=$(with_home "$1"); fi
        shift
        ;;
      --no-setup) offers_setup='' ;;
      --newest) only_looks=yes ;;
      -h | --help) usage && exit ;;
      *) usage >&2 && exit 2 ;;
    esac
  done
}

find_release() {
  published='' # scripts/package fills in the address of a release here.
  if [ -z "$from" ] && [ -f "$0" ] && [ -f "$(dirname "$0")/SHA256SUMS" ]; then
    from=$(dirname "$0")
  fi
  from=${from:-$published}
  case $from in
    '') stop "say where the archives are with --from. scripts/package makes them." ;;
    http://* | https://*) from=${from%/} ;;
    *)
      [ -d "$from" ] || stop "there is no folder $from."
      from=$(cd "$from" && pwd)
      ;;
  esac
}

find_platform() {
  case $(uname -s)-$(uname -m) in
    Linux-x86_64) platform=linux-x86_64 ;;
    Linux-aarch64 | Linux-arm64) platform=linux-arm64 ;;
    Darwin-x86_64) platform=macos-x86_64 ;;
    Darwin-arm64) platform=macos-arm64 ;;
    *) stop "there is no cmdq for $(uname -s) on $(uname -m). It runs on Linux and macOS, on x86_64 and arm64." ;;
  esac
}

# Prints that file of the release.
fetch() {
  if [ -d "$from" ]; then
    cat "$from/$1"
  elif command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --proto-redir =https --connect-timeout 30 --speed-time 30 --speed-limit 1 "$from/$1"
  elif command -v wget >/dev/null; then
    wget -q -T 30 -t 1 -O - "$from/$1"
  else
    stop "a download needs curl or wget."
  fi || stop "$from/$1 could not be fetched. Nothing was changed."
}

# Sets the name, version and checksum of the newest archive for this platform.
choose_archive() {
  find_platform
  sums=$(fetch SHA256SUMS)
  chosen=$(printf '%s\n' "$sums" | tr -d '\r' |
    sed -n "s/^\([0-9a-f]\{64\}\) [ *]cmdq-\([0-9]*\.[0-9]*\.[0-9]*\)-$platform\.tar\.gz\$/\2 \1/p" |
    sort -t . -k 1,1n -k 2,2n -k 3,3n | tail -n 1)
  [ -n "$chosen" ] || stop "$from/SHA256SUMS lists no archive for $platform."
  version=${chosen% *} checksum=${chosen#* }
  archive=cmdq-$version-$platform.tar.gz
}

unpack_archive() {
  choose_archive
  fetch "$archive" >"$work/archive"
  actual=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$work/archive")
  [ "${actual%% *}" = "$checksum" ] ||
    stop "$archive has the wrong checksum, so it is damaged or incomplete. Nothing was changed."
  tar -xzf "$work/archive" -C "$work/tree" --strip-components=1 --no-same-owner ||
    stop "$archive could not be unpacked. Nothing was changed."
}

# Notes how cmdq was installed and which files are its own, for `update` and `uninstall --all`.
describe_installation() {
  for name in cq codex-queue; do
    if [ -e "$prefix/bin/$name" ] && [ "$(readlink "$prefix/bin/$name")" != cmdq ]; then
      echo "$prefix/bin/$name is another program, and stays." >&2
      rm "$work/tree/bin/$name"
    fi
  done
  echo "${CMDQ_WAY:-archive}" >"$work/tree/share/cmdq/way"
  echo "${CMDQ_SOURCE-$from}" >"$work/tree/share/cmdq/source"
  : >"$work/tree/share/cmdq/files"
  # A running broker hands over when its own file changes, so that goes last.
  (cd "$work/tree" && find bin share ! -type d ! -name cmdq-broker && echo bin/cmdq-broker) >"$work/files"
  cp "$work/files" "$work/tree/share/cmdq/files"
}

# Each file is first put beside its place, which is all that can fail, and then renamed into it.
# Hooks and tasks may be starting these programs right now.
replace_files() {
  while read -r file; do
    if [ -d "$prefix/$file" ] || ! mkdir -p "$prefix/${file%/*}" || ! mv "$work/tree/$file" "$prefix/$file.new$$"; then
      stop "$prefix/$file cannot be written. Nothing was changed."
    fi
  done <"$work/files"
  trap '' HUP INT TERM
  grep -svxFf "$work/files" "$prefix/share/cmdq/files" >"$work/outdated" || true
  while read -r file; do mv -f "$prefix/$file.new$$" "$prefix/$file"; done <"$work/files"
  grep '^share/' "$work/outdated" | while read -r file; do rm -f "$prefix/$file"; done
  rm "$work/files"
  trap 'exit 1' HUP INT TERM
}

clean_up() {
  if [ -f "$work/files" ]; then
    while read -r file; do rm -f "$prefix/$file.new$$" 2>/dev/null || true; done <"$work/files"
  fi
  rm -rf "$work"
}

say_what_next() {
  case :$PATH: in
    *":$prefix/bin:"*) ;;
    *) echo "Add $prefix/bin to your PATH, as with: export PATH=\"$prefix/bin:\$PATH\"" >&2 ;;
  esac
  echo "With Claude Code installed, \`cmdq demo\` shows it at work and \`cmdq setup\` connects the two." >&2
  # It shows what it would change, and asks. Standard input may be this script.
  if [ -t 1 ] && command -v claude >/dev/null && (: </dev/tty) 2>/dev/null; then
    "$prefix/bin/cmdq" setup </dev/tty || true
  fi
}

main() {
  read_options "$@"
  find_release
  if [ -n "$only_looks" ]; then
    choose_archive
    echo "$version"
    return
  fi
  if ! mkdir -p "$prefix" 2>/dev/null || [ ! -w "$prefix" ]; then
    stop "$prefix cannot be written. Choose another folder with --prefix."
  fi
  prefix=$(cd "$prefix" && pwd)
  work=$(mktemp -d "$prefix/.cmdq-install.XXXXXX") || stop "$prefix cannot be written."
  trap clean_up EXIT
  trap 'echo "install.sh: interrupted. Nothing was changed." >&2; exit 1' HUP INT TERM
  mkdir "$work/tree"
  if [ -x "$from/bin/cmdq" ]; then
    cp -RP "$from/bin" "$from/share" "$work/tree"
    from='' # No newer release will appear there.
  else
    unpack_archive
  fi
  installed=$("$work/tree/bin/cmdq" --version) || stop "this cmdq does not run here. Nothing was changed."
  describe_installation
  replace_files
  echo "Installed $installed in $prefix." >&2
  [ -z "$offers_setup" ] || say_what_next
}

main "$@"
