name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest, macos-26-intel]
    runs-on: ${{ matrix.os }}
    # A binary runs only where glibc is at least as new as where it was linked.
    container: ${{ startsWith(matrix.os, 'ubuntu') && 'quay.io/pypa/manylinux_2_28' || '' }}
    steps:
      - uses: actions/checkout@v6
      - name: Install rustup in the container
        if: runner.os == 'Linux'
        run: |
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup update stable && rustup default stable
      - name: Install make, and link the C runtime into the program
        if: runner.os == 'Windows'
        run: |
          choco install make --no-progress
          echo "RUSTFLAGS=-Ctarget-feature=+crt-static" >> "$GITHUB_ENV"
      - run: make dist
      - name: The search visits the recorded number of nodes
        run: target/release/trebuchet bench | grep "^$(cat engine/src/bench/nodes.txt) nodes"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist/

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum trebuchet-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes trebuchet-* SHA256SUMS
