# shellcheck shell=bash
# What the scripts share: where the project and its cached tools are.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# server/build/page.rs looks in the same folder, so plain cargo finds a Rust installed there.
cache=${SNAKE_MCP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/snake-mcp}
bindgen_version=$(grep -A1 '^name = "wasm-bindgen"' Cargo.lock | sed -n 's/^version = "\(.*\)".*/\1/p')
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

# Builds the binary with the cargo profile $1, for the Rust target $2 if there is one, and prints
# the folder that it is in.
build_binary() {
  scripts/toolchain page ${2:+"$2"} >&2 &&
    cargo build --profile "$1" ${2:+--target "$2"} --locked --package snake-mcp >&2 &&
    (cd "${CARGO_TARGET_DIR:-target}/${2:-.}/$1" && pwd)
}
