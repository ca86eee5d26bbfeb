#!/bin/sh
# Builds the static library for Makevars, from src/. The arguments go to `cargo build`.
set -e
PATH="$PATH:$HOME/.cargo/bin"

# A release tarball carries its crates: use no network, and write nothing outside the package.
if [ -f rust/vendor.tar.xz ]; then
  xz -dc rust/vendor.tar.xz | (cd rust && tar xf -)
  CARGO_HOME="$(pwd)/rust/target/install/cargo-home"
  export CARGO_HOME
  set -- "$@" --offline \
    --config 'source.crates-io.replace-with="vendored"' \
    --config 'source.vendored.directory="rust/vendor"'
fi

rustc --version
cargo build --manifest-path rust/Cargo.toml --lib --locked --jobs 2 "$@"

# devtools sets DEBUG. As rextendr expects, such a build also writes R/extendr-wrappers.R.
if [ "${DEBUG:-}" = true ]; then
  cargo run --manifest-path rust/Cargo.toml --bin document --locked --jobs 2 "$@"
fi
