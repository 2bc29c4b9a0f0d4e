# shellcheck shell=bash
# Shared by the scripts beside it. All of their own output goes to stderr, so that
# `scripts/run list --json` prints JSON and nothing else.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build

say() { printf '%s\n' "$*" >&2; }

# shellcheck source=packaging/sources.sh
source "$root/packaging/sources.sh"

# as_root WHAT_FOR COMMAND…
as_root() {
  if [[ $EUID -eq 0 ]]; then
    "${@:2}"
  elif command -v sudo >/dev/null; then
    say "To $1, this runs: sudo ${*:2}"
    sudo "${@:2}"
  else
    say "To $1, this needs root, and sudo is missing. As root, run: ${*:2}"
    return 1
  fi
}

package_manager() {
  local manager
  for manager in apt-get dnf pacman brew; do
    command -v $manager >/dev/null && echo $manager && return
  done
  echo none
}

# local_names MANAGER PACKAGE…: a package that packages.txt does not list has one name everywhere.
local_names() {
  local package
  for package in "${@:2}"; do
    awk -v manager="$1" -v name="$package" '
      BEGIN { column["apt-get"] = 1; column["dnf"] = 2; column["pacman"] = 3; column["brew"] = 4; found = name }
      $1 == name { found = $column[manager] }
      END { gsub(",", "\n", found); if (found != "-") print found }' "$root/packaging/packages.txt"
  done
}

is_installed() {
  case $1 in
    apt-get) [[ $(dpkg-query -W -f '${db:Status-Status}' "$2") == installed ]] ;;
    dnf) rpm --query --whatprovides "$2" ;;
    pacman) pacman --deptest "$2" ;;
    brew) [[ -d $(brew --prefix)/opt/$2 ]] ;;
  esac >/dev/null 2>&1
}

# Installs those of the packages that are missing. They are named as Debian names them. With no known
# package manager the user installs them, and CMake names whichever is missing.
need_packages() {
  local manager package missing=() purpose="install what building or testing cmdq needs"
  manager=$(package_manager)
  [[ $manager != none ]] || return 0
  for package in $(local_names "$manager" "$@"); do
    is_installed "$manager" "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing missing packages: ${missing[*]}"
  case $manager in
    apt-get)
      as_root "refresh the list of packages" apt-get update -qq
      as_root "$purpose" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
      ;;
    dnf) as_root "$purpose" dnf install --assumeyes "${missing[@]}" ;;
    pacman) as_root "$purpose" pacman --sync --needed --noconfirm "${missing[@]}" ;;
    brew) brew install "${missing[@]}" ;;
  esac >&2 </dev/null
}

# Only Debian, and Ubuntu from 24.04, package all of the libraries. Elsewhere they are built from the
# sources that the archives use.
has_system_libraries() {
  [[ $(package_manager) == apt-get && -z ${CMDQ_PINNED-} ]] && ! grep -qs jammy /etc/os-release
}

need_build_packages() {
  local boost=libboost-dev
  if grep -qs jammy /etc/os-release && ! cmake --version 2>/dev/null | grep -qE 'version (3\.(2[5-9]|[3-9][0-9])|[4-9])'; then
    say "Building needs CMake 3.25, which Ubuntu 22.04 lacks. Install it from cmake.org or with pip, or use a release."
    return 1
  fi
  need_packages g++ cmake ninja-build ccache pkg-config libpango1.0-dev libcairo2-dev
  has_system_libraries || return 0
  # Debian 12's default Boost is 1.74; it packages a newer one under another name.
  if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    boost=libboost1.81-dev
  fi
  need_packages "$boost" libsqlite3-dev libsimdjson-dev nlohmann-json3-dev libtomlplusplus-dev libcli11-dev \
    libutf8proc-dev libcpp-httplib-dev zlib1g-dev libcmark-gfm-dev libcmark-gfm-extensions-dev libzstd-dev \
    libfmt-dev libqrcodegencpp-dev libhowardhinnant-date-dev libgtest-dev libgmock-dev
}

need_test_packages() {
  need_packages git procps tmux time poppler-utils fonts-dejavu-core fonts-nanum curl libfaketime man-db \
    zsh fish zstd gh openssh-client jq
  command -v chromium >/dev/null || need_packages chromium
}

# Debian 12 has no FTXUI, so this takes Debian 13's source package from the machine's own mirror.
need_ftxui() {
  local sum=a2991cb222c944aee14397965d9f6b050245da849d8c5da7c72d112de2786b5b work=$build/ftxui-download mirror
  if [[ -d $build/ftxui ]] || ! command -v apt-get >/dev/null; then
    return 0
  fi
  if apt-cache show libftxui-dev >/dev/null 2>&1; then
    need_packages libftxui-dev
    return 0
  fi
  say "Fetching the source of FTXUI into $build/ftxui"
  # shellcheck disable=SC2016 # It is apt's variable.
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p)
  rm -rf "$work"
  mkdir -p "$work/lists/partial" "$work/source"
  # The checksum stands in for the archive's signature, whose key this system may lack.
  echo "deb-src [trusted=yes] $mirror trixie main" >"$work/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  (cd "$work" && "${apt[@]}" update && "${apt[@]}" source --download-only ftxui) >&2 </dev/null
  sha256sum --check --quiet <<<"$sum  $work/ftxui_5.0.0.orig.tar.gz" >&2
  tar -xf "$work/ftxui_5.0.0.orig.tar.gz" -C "$work/source" --strip-components=1
  mv "$work/source" "$build/ftxui"
  rm -rf "$work"
}

# Builds the named CMake targets, and stays quiet when they are up to date.
build_targets() {
  local pinned=''
  need_build_packages
  if has_system_libraries; then
    need_ftxui
  else
    need_pinned_sources
    pinned=$sources
  fi
  if [[ ! -f $build/build.ninja ]]; then
    say "Configuring in $build"
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DPINNED_SOURCES="$pinned" >&2
  fi
  if [[ $(ninja -C "$build" -n "$@") != *'no work to do'* ]]; then
    CCACHE_BASEDIR=$root ninja -C "$build" -j "$(getconf _NPROCESSORS_ONLN)" "$@" >&2
  fi
}

# Puts the pinned Claude Code and Codex at build/clients/claude and build/clients/codex.
need_pinned_clients() {
  local clients=$build/clients native
  if [[ -x $clients/claude && -x $clients/codex ]] &&
    cmp -s "$root/clients/package-lock.json" "$clients/package-lock.json"; then
    return 0
  fi
  command -v npm >/dev/null || need_packages npm
  say "Installing the pinned Claude Code and Codex from npm into $clients"
  rm -rf "$clients"
  mkdir -p "$clients"
  cp "$root/clients/package.json" "$root/clients/package-lock.json" "$clients"
  (cd "$clients" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2 </dev/null)
  # The platform packages hold native programs, which need no Node.js to run.
  for native in "$clients"/node_modules/@anthropic-ai/claude-code-*/claude \
    "$clients"/node_modules/@openai/codex-*/vendor/*/bin/codex; do
    if [[ -x $native && $native != *-musl/claude ]]; then
      ln -sf "${native#"$clients"/}" "$clients/${native##*/}"
    fi
  done
  [[ -x $clients/claude && -x $clients/codex ]] && return 0
  say "npm installed no Claude Code or no Codex for this platform."
  return 1
}

# What it takes to build, lint and test the web page.
need_page_packages() {
  local page=$root/web/page
  command -v npm >/dev/null || need_packages npm
  if ! cmp -s "$page/package-lock.json" "$page/node_modules/installed-lock.json"; then
    say "Installing the page's packages from npm into $page/node_modules"
    (cd "$page" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2 </dev/null)
    cp "$page/package-lock.json" "$page/node_modules/installed-lock.json"
  fi
}

# One test needs a git that runs hooks from its configuration, which Debian's is too old for. Without
# micromamba that test is skipped.
need_new_git() {
  if [[ ! -x $build/new-git/bin/git ]] && command -v micromamba >/dev/null; then
    say "Installing a recent git from conda-forge into $build/new-git"
    micromamba create --quiet --yes --prefix "$build/new-git" --channel conda-forge 'git>=2.54' >&2 </dev/null
  fi
}

# build_sanitized NAME SANITIZERS TARGET…: builds with clang in build/NAME.
build_sanitized() {
  local directory=$build/$1 part
  need_build_packages
  need_packages clang-19 libclang-rt-19-dev llvm-19
  need_ftxui
  mkdir -p "$directory"
  for part in ftxui clients new-git; do
    ln -sfn "../$part" "$directory/$part"
  done
  cmake -S "$root" -B "$directory" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1 -DSANITIZE="$2" >&2
  CCACHE_BASEDIR=$root ninja -C "$directory" -j "$(getconf _NPROCESSORS_ONLN)" "${@:3}" >&2
}
