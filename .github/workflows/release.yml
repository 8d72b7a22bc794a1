# Builds the native library for each of Unity's platforms, and packs them into one tarball.
name: release
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read

jobs:
  library:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc, kind: cdylib, flags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin, kind: cdylib, second: x86_64-apple-darwin }
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, kind: cdylib }
          - { os: ubuntu-latest, target: aarch64-linux-android, kind: cdylib, clang: aarch64-linux-android23-clang }
          - { os: ubuntu-latest, target: armv7-linux-androideabi, kind: cdylib, clang: armv7a-linux-androideabi23-clang }
          - { os: macos-latest, target: aarch64-apple-ios, kind: staticlib }
          - { os: ubuntu-latest, target: wasm32-unknown-emscripten, kind: staticlib, flags: -C panic=abort }
    runs-on: ${{ matrix.os }}
    defaults:
      run: { shell: bash }
    env:
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      # Google Play wants libraries that suit pages of 16 kB.
      - if: matrix.clang
        run: |
          linker="$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${{ matrix.clang }}"
          echo "RUSTFLAGS=-C linker=$linker -C link-arg=-Wl,-z,max-page-size=16384" >> "$GITHUB_ENV"
      - run: |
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
