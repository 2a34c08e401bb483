# Sourced by the other scripts. It moves to the repository's root and installs, on Debian 12, what a build lacks.
# If GENX_BUILT names target/debug, as in the tests, the scripts use what is there and make no release build.
# shellcheck shell=bash

cd -P "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# shellcheck disable=SC2034 # The other scripts use it.
target=${CARGO_TARGET_DIR:-target}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  # Standard output is for what a script gives, such as the path of the archive.
  as_root apt-get update -q >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}" >&2
}

# Usage: need_python_packages NAME PACKAGE... Installs them in the virtual environment target/NAME.
need_python_packages() {
  need_packages python3-venv
  [[ -x $target/$1/bin/pip ]] || /usr/bin/python3 -m venv "$target/$1"
  "$target/$1/bin/pip" install --quiet "${@:2}" >&2
}

need_rust() {
  local wanted found
  wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  found=$(cargo --version 2>/dev/null | cut -d ' ' -f 2) || true
  dpkg --compare-versions "${found:-0}" lt "$wanted" || return 0
  echo "Installing Rust $wanted with rustup" >&2
  if command -v rustup >/dev/null; then
    rustup toolchain install "$wanted" --no-self-update >&2
  else
    need_packages curl
    curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain "$wanted" >&2
  fi
  export RUSTUP_TOOLCHAIN=$wanted
}

need_packages ca-certificates g++ llvm-22-dev libmlir-22-dev mlir-22-tools libpolly-22-dev libclang-22-dev \
  libzstd-dev zlib1g-dev intel-opencl-icd python3-numpy
need_rust
