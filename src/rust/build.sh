#!/bin/sh
# Builds the static library for Makevars, from src/. The arguments go to Cargo.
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
# Without the rlib, which would turn link-time optimisation off.
cargo rustc --manifest-path rust/Cargo.toml --lib --crate-type staticlib --locked --jobs 2 "$@"

# devtools sets DEBUG. As rextendr expects, such a build also writes R/extendr-wrappers.R.
if [ "${DEBUG:-}" = true ]; then
  # The program links to R, and must find this R, not another on the machine.
  LD_LIBRARY_PATH="$R_HOME/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    cargo run --manifest-path rust/Cargo.toml --bin document --locked --jobs 2 "$@"
fi
