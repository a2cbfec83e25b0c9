name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup default 1.95.0 && rustup component add clippy rustfmt
      - run: bash .ci/run

  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0
      # Some tests need tools that only the Linux job installs. Without CI set, they say so and pass.
      - run: env -u CI cargo test --workspace --locked

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, elsewhere]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  binaries:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          # musl, so that one file runs on any distribution.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95.0 && rustup target add "$TARGET"
      # The parsers' grammars are C.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: cargo build --release --locked --workspace --target "$TARGET"
      - name: Attach the binaries to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name=knights-tour-$TARGET
          mkdir "$name"
          cp LICENSE-* "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            cp "target/$TARGET/release"/{grader,knights_tour}.exe "$name"
            archive=$name.zip
            7z a "$archive" "$name"
          else
            cp "target/$TARGET/release"/{grader,knights_tour} "$name"
            archive=$name.tar.gz
            tar -czf "$archive" "$name"
          fi
          gh release upload "$GITHUB_REF_NAME" "$archive"
