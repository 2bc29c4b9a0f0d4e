# shellcheck shell=bash
# Cross-compiling from pinned sources. It is sourced after scripts/common.sh.
: "${root:?}" "${build:?}" "${sources:?}"

zig_version=0.15.2
tools=${cache:?}/tools-$zig_version

need_zig() {
  local zig tool
  "$tools/env" >/dev/null 2>&1 && return 0
  zig=$(command -v zig || true)
  if [[ -z $zig || $("$zig" version) != "$zig_version" ]]; then
    zig=$cache/zig-$zig_version/bin/zig
  fi
  if [[ ! -x $zig ]]; then
    command -v micromamba >/dev/null || { say "Archives are built with zig $zig_version. Put it, or micromamba, on your PATH." && return 1; }
    say "Installing zig $zig_version from conda-forge into $cache"
    micromamba create --quiet --yes --prefix "${zig%/bin/zig}" --channel conda-forge "zig=$zig_version" >&2 </dev/null
  fi
  mkdir -p "$tools"
  for tool in cc c++ ar ranlib env; do
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$zig" $tool >"$tools/$tool"
    chmod +x "$tools/$tool"
  done
}

# zig's name for a platform such as linux-arm64, with the C library of all programs but cmdq-export.
zig_target() {
  case $1 in
    linux-x86_64) echo x86_64-linux-musl ;;
    linux-arm64) echo aarch64-linux-musl ;;
    macos-x86_64) echo x86_64-macos.13.0 ;;
    macos-arm64) echo aarch64-macos.13.0 ;;
    *) say "$1 is none of linux-x86_64, linux-arm64, macos-x86_64 and macos-arm64." && return 1 ;;
  esac
}

# cross_build ZIG_TARGET TARGET…: builds in build/cross/ZIG_TARGET.
cross_build() {
  local directory=$build/cross/$1
  need_build_packages
  need_zig
  need_pinned_sources
  if ! grep -qs "PINNED_SOURCES:PATH=$sources\$" "$directory/CMakeCache.txt" || [[ ! -f $directory/build.ninja ]]; then
    cmake -S "$root" -B "$directory" -G Ninja --log-level=WARNING --toolchain "$root/packaging/zig.cmake" \
      -DZIG_TARGET="$1" -DZIG_TOOLS="$tools" -DPINNED_SOURCES="$sources" >&2
  fi
  CCACHE_BASEDIR=$root CCACHE_COMPILERCHECK=string:zig-$zig_version \
    ninja -C "$directory" -j "$(getconf _NPROCESSORS_ONLN)" "${@:2}" >&2
}

# The C and C++ libraries come with zig.
install_runtime_notices() {
  local zig_files
  zig_files=$(cd / && "$tools/env" | sed -nE 's/.*lib_dir"? ?[=:] "([^"]+)".*/\1/p')
  [[ $zig_files == /* ]] || zig_files=/$zig_files # zig names it from the current directory.
  install -D -m 644 "$zig_files/libc/musl/COPYRIGHT" "$1/musl.COPYRIGHT"
  install -D -m 644 "$zig_files/libcxx/LICENSE.TXT" "$1/libc++.LICENSE.TXT"
}
