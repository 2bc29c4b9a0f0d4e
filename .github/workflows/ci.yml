name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    env:
      CCACHE_DIR: ${{ github.workspace }}/build/ccache
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            build/ccache
            ~/.cache/cmdq
          key: ${{ matrix.system }}-${{ github.sha }}
          restore-keys: ${{ matrix.system }}-
      - if: runner.os == 'Linux'
        uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - name: Let Codex and Chromium make their sandboxes
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the bash that the tests' scripts need
        if: runner.os == 'macOS'
        run: brew install bash
      - run: scripts/test

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: scripts/package
        env:
          CMDQ_RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
          CMDQ_LATEST: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download
      - name: Check that the tag names this version
        run: test -f "build/packages/cmdq-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
      - run: find build/packages -type f -exec gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md {} +
        env:
          GH_TOKEN: ${{ github.token }}
