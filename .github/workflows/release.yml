# Builds the Unity package with a native library for each platform, and the command and a wheel for each desktop.
# They are left as artifacts, and nothing is published.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run: { shell: bash }

jobs:
  library:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc, kind: cdylib, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin, kind: cdylib, second: x86_64-apple-darwin }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, glibc: '2.17' }
          - { os: ubuntu-latest, target: aarch64-linux-android, kind: cdylib, clang: aarch64-linux-android23-clang }
          - { os: ubuntu-latest, target: armv7-linux-androideabi, kind: cdylib, clang: armv7a-linux-androideabi23-clang }
          - { os: macos-latest, target: aarch64-apple-ios, kind: staticlib }
          - { os: ubuntu-latest, target: wasm32-unknown-emscripten, kind: staticlib, flags: -C panic=abort }
    runs-on: ${{ matrix.os }}
    env:
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      # Google Play wants libraries that suit pages of 16 kB.
      - if: matrix.clang
        run: |
          linker="$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${{ matrix.clang }}"
          echo "RUSTFLAGS=-C linker=$linker -C link-arg=-Wl,-z,max-page-size=16384" >> "$GITHUB_ENV"
      # Unity runs on older systems than the runner, and Zig links against an older glibc than the runner's.
      - if: matrix.glibc
        run: |
          python3 -m venv "$RUNNER_TEMP/zig" && . "$RUNNER_TEMP/zig/bin/activate" && pip install cargo-zigbuild
          cargo zigbuild --release --locked -p meshblade-ffi --target ${{ matrix.target }}.${{ matrix.glibc }}
      - if: matrix.kind
        run: |
          for target in ${{ matrix.target }} ${{ matrix.second }}; do
            rustup target add $target
            cargo rustc --release --locked -p meshblade-ffi --target $target --crate-type ${{ matrix.kind }}
          done
      - if: matrix.second
        run: |
          mkdir -p target/universal-apple-darwin/release
          lipo -create target/{aarch64,x86_64}-apple-darwin/release/libmeshblade_ffi.dylib \
            -output target/universal-apple-darwin/release/libmeshblade_ffi.dylib
      # The wildcard keeps each file's path below target/.
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.target }}
          path: target/*/release/*meshblade_ffi.*
          if-no-files-found: error

  unity:
    needs: library
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: library-*, path: target, merge-multiple: true }
      - run: cargo xtask package unity
      - uses: actions/upload-artifact@v4
        with: { name: unity, path: target/com.meshblade.unity-*.tgz, if-no-files-found: error }

  command:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, glibc: '2.17' }
          - { os: ubuntu-latest, target: aarch64-unknown-linux-gnu, glibc: '2.17' }
    runs-on: ${{ matrix.os }}
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      NAME: meshblade-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add ${{ matrix.target }}
      - if: matrix.glibc
        run: |
          python3 -m venv "$RUNNER_TEMP/zig" && . "$RUNNER_TEMP/zig/bin/activate" && pip install cargo-zigbuild
          cargo zigbuild --release --locked -p meshblade-cli --target ${{ matrix.target }}.${{ matrix.glibc }}
      - if: ${{ !matrix.glibc }}
        run: cargo build --release --locked -p meshblade-cli --target ${{ matrix.target }}
      # An artifact loses the right to execute, which a tarball keeps.
      - run: |
          mkdir "$NAME"
          cp target/${{ matrix.target }}/release/meshblade${{ matrix.suffix }} crates/meshblade-cli/README.md LICENSE-* "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.target }}
          path: meshblade-*.tar.gz
          if-no-files-found: error

  wheel:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: universal2-apple-darwin }
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-latest, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    steps:
      # The wheel's README and licences are links, which Git on Windows may check out as text.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: '3.12' }
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: '2014'
          args: --release --locked -m bindings/python/Cargo.toml -o wheels
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: wheels/*.whl
          if-no-files-found: error
