# shellcheck shell=bash
# Fetches the pinned sources of the libraries. scripts/common.sh sources it.

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# Outside the checkout, so that every clone shares them and ccache sees the same paths.
cache=${CMDQ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cmdq}
sources=$cache/sources-$(checksum <"${root:?}/packaging/sources.txt" | cut -c 1-12)

# Brings the unpacked source in the current directory into the form that PinnedLibraries.cmake reads.
prepare_source() {
  case $1 in
    boost)
      mkdir include
      find libs -maxdepth 4 -path '*/include/boost' -type d -exec cp -R {} include/ \;
      find . -mindepth 1 -maxdepth 1 ! -name include ! -name 'LICENSE*' -exec rm -r {} +
      ;;
    httplib) python3 ./split.py --out split ;;
    qrcode) mv cpp qrcodegen && sed -n '/^License/,$p' Readme.markdown >LICENSE ;;
    json) rm -r LICENSES ;;
    sqlite) mkdir amalgamation && (cd amalgamation && ../configure && make sqlite3.c) ;;
  esac
}

need_pinned_sources() {
  local name sum path file
  need_packages curl xz-utils make tcl python3
  mkdir -p "$sources"
  while read -r name sum path; do
    [[ $name == '#' || -d $sources/$name ]] && continue
    say "Fetching the source of $name into $sources"
    file=$sources/$name.download
    curl --fail --silent --show-error --location --output "$file" "${CMDQ_MIRROR:-http://deb.debian.org/debian}/pool/main/$path"
    [[ $(checksum <"$file") == "$sum" ]] || { say "$file has the wrong checksum." && return 1; }
    rm -rf "$sources/$name.part"
    mkdir "$sources/$name.part"
    tar -xf "$file" -C "$sources/$name.part" --strip-components=1 --exclude doc
    (cd "$sources/$name.part" && prepare_source "$name" >/dev/null </dev/null)
    mv "$sources/$name.part" "$sources/$name"
    rm "$file"
  done <"$root/packaging/sources.txt"
}
