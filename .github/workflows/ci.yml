# Tests the code and the packages on Linux, macOS and Windows. A tag `vVERSION` also makes a release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Every test, on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      # The scripts name Debian's packages, and the wide tests make a network namespace.
      image: rust:1-bookworm
      options: --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined --shm-size 2g
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  others:
    name: Rust tests, on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-15, tests: --tests }
          # The relay's tests need `sh` and signals. On Windows the `install` job exercises the relay instead.
          - { os: windows-2025, tests: --lib --bins --test suite --test chat_and_eval }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: scripts/toolchain
      - run: cargo test --locked --no-fail-fast ${{ matrix.tests }}

  package:
    name: Pack ${{ matrix.target }}
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04, compiler: musl-tools }
          - { target: x86_64-pc-windows-gnu, os: ubuntu-24.04, compiler: gcc-mingw-w64-x86-64-win32 }
          - { target: aarch64-apple-darwin, os: macos-15 }
          - { target: x86_64-apple-darwin, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: matrix.compiler
        run: sudo apt-get update && sudo apt-get install --yes ${{ matrix.compiler }}
      - run: scripts/package --target ${{ matrix.target }} packages
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: packages

  install:
    name: Install and play ${{ matrix.target }}
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04, chrome: /usr/bin/google-chrome }
          - { target: x86_64-pc-windows-gnu, os: windows-2025, chrome: C:/Program Files/Google/Chrome/Application/chrome.exe }
          - { target: aarch64-apple-darwin, os: macos-15, chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome }
          - { target: x86_64-apple-darwin, os: macos-15-intel, chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: packages
      - run: npm ci
      - run: node --test tests/package/install.test.js
        env:
          SNAKE_MCP_PACKAGES: packages
          CHROMIUM: ${{ matrix.chrome }}

  release:
    if: github.ref_type == 'tag'
    needs: [linux, others, install]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          path: targets
      # `merge-multiple` is not used, because its parallel downloads would write their shared files at once.
      - run: mkdir packages && find targets -type f -exec cp {} packages \;
      - name: Describe every bundle, and check that against the MCP registry's schema and the tag
        run: |
          node packaging/describe.js packages
          pipx run check-jsonschema --schemafile "$(jq -r '.["$schema"]' packages/server.json)" packages/server.json
          test "v$(jq -r .version packages/server.json)" = "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes packages/*
        env:
          GH_TOKEN: ${{ github.token }}
