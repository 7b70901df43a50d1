# shellcheck shell=bash
# What the scripts share: where the project and its cached tools are.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# server/build/page.rs looks in the same folder, so plain cargo finds a Rust installed there.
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

# Runs a command with the page's tools, which may include another rustc than the relay's.
for_page() {
  PATH="$cache/wasm/bin:$cache/trunk/bin:$cache/bindgen-$bindgen_version/bin:$PATH" "$@"
}

target_folder() {
  mkdir -p "${CARGO_TARGET_DIR:-target}" && (cd "${CARGO_TARGET_DIR:-target}" && pwd)
}

# Keeps the builder's folders out of all that is compiled from now on, since panic messages name
# source files. server/build/page.rs does the same for the embedded page.
hide_builder_paths() {
  local separator=$'\x1f' flags=${CARGO_ENCODED_RUSTFLAGS:-} mapping flag
  if [ -z "$flags" ]; then
    for flag in ${RUSTFLAGS:-}; do flags+=${flags:+$separator}$flag; done
  fi
  # Of several folders that contain a file, rustc uses the last.
  for mapping in "$HOME=home" "$PWD=snake-mcp" "$(pwd -P)=snake-mcp" "$(target_folder)=target" \
    "$cargo_home=cargo" "$(rustc --print sysroot)=rust"; do
    flags+=${flags:+$separator}--remap-path-prefix=$mapping
  done
  export CARGO_ENCODED_RUSTFLAGS=$flags
}

# Builds the binary with the cargo profile $1, for the Rust target $2 if there is one, and prints
# the folder that it is in.
build_binary() {
  scripts/toolchain page ${2:+"$2"} >&2 &&
    cargo build --profile "$1" ${2:+--target "$2"} --locked --package snake-mcp >&2 &&
    (cd "${CARGO_TARGET_DIR:-target}/${2:-.}/$1" && pwd)
}
