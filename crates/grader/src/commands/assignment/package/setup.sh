#!/usr/bin/env bash
# Installs the tools for the assignment's languages. Gradescope runs this once, as root, on Ubuntu.
set -euo pipefail
cd "${AUTOGRADER_ROOT:-/autograder}/source"
export DEBIAN_FRONTEND=noninteractive

# need COMMAND PACKAGE
need() {
    if ! command -v "$1" >/dev/null; then
        apt-get update
        apt-get install --yes --no-install-recommends "$2"
    fi
}

# Ubuntu's own Rust is too old. This one lies outside root's home, where any user can run it.
need_rust() {
    need g++ g++
    if ! command -v rustc >/dev/null; then
        need curl curl
        export RUSTUP_HOME=/opt/rust PATH=/opt/rust/bin:$PATH
        curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs |
            CARGO_HOME=/opt/rust sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$1"
    fi
}

# For a language of your own, add a line here that installs its tool.
while read -r family version; do
    case $family in
    c) need g++ g++ ;;
    java) need javac openjdk-17-jdk-headless ;;
    python) need python3 python3 ;;
    rust) need_rust "$version" ;;
    esac </dev/null
done <languages

# Not every way of unpacking a zip keeps these bits.
chmod +x grader bin/grader run_autograder
[[ ! -e lib/ld.so ]] || chmod +x lib/ld.so

# A missing tool stops the build now, before any student meets it.
./grader assignment autograde --check-tools ..
