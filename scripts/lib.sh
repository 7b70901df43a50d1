# shellcheck shell=bash
# Shared by the scripts. Sourcing it changes to the project's root, and puts the cached tools on PATH.

cd -P "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# crates/page/build/toolchain.rs looks in the same folder, so plain cargo finds a Rust installed there.
cache=${SNAKE_MCP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/snake-mcp}
cargo_home=${CARGO_HOME:-$HOME/.cargo}
bindgen_version=$(sed -n '/^name = "wasm-bindgen"/{n;s/^version = "\(.*\)".*/\1/p;}' Cargo.lock)
export PATH="$cache/node/bin:$cache/python/bin:$cache/wide/bin:$PATH"

say() {
  printf '==> %s\n' "$*" >&2
}

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# Runs a command with the page's tools on PATH. They may include a different rustc from the server's.
for_page() {
  PATH="$cache/wasm/bin:$cache/trunk/bin:$cache/bindgen-$bindgen_version/bin:$PATH" "$@"
}

# Prints the absolute path of Cargo's target folder, after creating it.
target_folder() {
  mkdir -p "${CARGO_TARGET_DIR:-target}" && (cd "${CARGO_TARGET_DIR:-target}" && pwd)
}

# Keeps the builder's folders out of all the Rust that this shell goes on to compile, because panic
# messages name source files. crates/page/build/toolchain.rs makes the same flags in the same order for
# the embedded page, which lets Trunk reuse that build.
hide_builder_paths() {
  local separator=$'\x1f' flags=${CARGO_ENCODED_RUSTFLAGS:-} mapping flag
  if [ -z "$flags" ]; then
    for flag in ${RUSTFLAGS:-}; do flags+=${flags:+$separator}$flag; done
  fi
  # When several of these folders contain a file, rustc uses the last.
  for mapping in "$HOME=home" "$PWD=snake-mcp" "$(target_folder)=target" "$cargo_home=cargo" \
    "$(rustc --print sysroot)=rust"; do
    flags+=${flags:+$separator}--remap-path-prefix=$mapping
  done
  export CARGO_ENCODED_RUSTFLAGS=$flags
}

# build_binary PROFILE [RUST_TARGET]
# Builds the binary, and prints the folder that it is in.
build_binary() {
  local profile=$1 rust_target=${2:-}
  scripts/toolchain page ${rust_target:+"$rust_target"} >&2 &&
    cargo build --profile "$profile" ${rust_target:+--target "$rust_target"} --locked --package snake-mcp >&2 &&
    printf '%s\n' "$(target_folder)/${rust_target:+$rust_target/}$profile"
}
