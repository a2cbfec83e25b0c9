#!/usr/bin/env bash
# Installs the tools for the assignment's languages. Gradescope runs this once, as root, on Ubuntu.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
cd "$root/source"
export DEBIAN_FRONTEND=noninteractive

# need COMMAND PACKAGE: installs the Ubuntu package PACKAGE if COMMAND is not found.
need() {
    if ! command -v "$1" >/dev/null; then
        apt-get update
        apt-get install --yes --no-install-recommends "$2"
    fi
}

# Installs the named conda-forge packages, because Ubuntu's compilers are years older than the ones
# that students use. They go outside root's home folder, so that any user can run them.
install_current() {
    if ! command -v micromamba >/dev/null; then
        need curl curl
        curl --proto '=https' --silent --show-error --fail --location --output /usr/local/bin/micromamba \
            https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
        chmod +x /usr/local/bin/micromamba
    fi
    micromamba create --yes --quiet --prefix "$root/tools" --channel conda-forge "$@"
}

need_rust() {
    need g++ g++
    if ! command -v rustc >/dev/null; then
        need curl curl
        export RUSTUP_HOME=/opt/rust PATH=/opt/rust/bin:$PATH
        curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
            CARGO_HOME=/opt/rust sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$1"
    fi
}

# If your assignment defines its own language, add a line here that installs its compiler.
packages=()
while read -r family version; do
    case $family in
    c) packages+=(gcc=15 gxx=15) ;;
    java) packages+=(openjdk=25) ;;
    python) packages+=(python=3.13) ;;
    rust) need_rust "$version" ;;
    esac </dev/null
done <languages
((${#packages[@]} == 0)) || install_current "${packages[@]}"

# Some unzip tools do not keep the execute permission, so set it again.
chmod +x grader bin/grader run_autograder
[[ ! -e lib/ld.so ]] || chmod +x lib/ld.so

# Copy the grader for an assignment's checker, which may run `grader verify` but is not allowed to
# read this folder.
mkdir -p "$root/tools/grader"
cp -R grader bin "$root/tools/grader"
[[ ! -e lib ]] || cp -R lib "$root/tools/grader"
chmod -R go+rX "$root/tools/grader"

# Fail now if a compiler is missing, so that the instructor finds out before any student submits.
PATH=$root/tools/bin:$PATH ./grader assignment autograde --check-tools ..
