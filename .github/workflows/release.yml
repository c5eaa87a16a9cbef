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
        # The oldest Linux gives the binary that runs on the most systems.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: Install make, and link the C runtime into the program
        if: runner.os == 'Windows'
        run: |
          choco install make --no-progress
          echo "RUSTFLAGS=-Ctarget-feature=+crt-static" >> "$GITHUB_ENV"
      - run: make dist
      - name: Note the node count
        run: |
          target/release/trebuchet bench | tail -n 1 | cut -d ' ' -f 1 > "dist/${{ matrix.os }}.nodes"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/

  publish:
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Every platform searches the same tree
        run: test "$(sort -u ./*.nodes | wc -l)" = 1
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum trebuchet-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes trebuchet-* SHA256SUMS
