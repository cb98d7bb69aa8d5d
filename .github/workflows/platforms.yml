# The compilers that .ci/run cannot reach. This workflow is checked with actionlint, and has never run.
name: platforms

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  portable-tests:
    name: ${{ matrix.compiler.name }}, shared ${{ matrix.shared }}
    runs-on: ${{ matrix.compiler.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shared: ["OFF", "ON"]
        compiler:
          - {name: MSVC, os: windows-2022, generator: -G "Visual Studio 17 2022"}
          - {name: clang-cl, os: windows-2022, generator: -G "Visual Studio 17 2022" -T ClangCL}
          - {name: Xcode, os: macos-latest, generator: -G Xcode}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Golden hashes, stack and ABI
        run: |
          cmake -B build ${{ matrix.compiler.generator }} -DBUILD_SHARED_LIBS=${{ matrix.shared }} \
            -DP2D_BUILD_TESTS=ON -DP2D_PORTABLE_TESTS=ON \
            -DP2D_BUILD_LEVEL=OFF -DP2D_BUILD_EXAMPLES=OFF -DP2D_BUILD_BENCH=OFF
          cmake --build build --config Release --parallel
          ctest --test-dir build --build-config Release --output-on-failure --parallel 2
      - name: A game's Debug build, with libp2d as a subproject
        if: matrix.shared == 'OFF'
        run: |
          cmake -S tests/package/consumer -B game ${{ matrix.compiler.generator }} \
            -DWAY=fetch -DLANGUAGE=C -DP2D_SOURCE="${GITHUB_WORKSPACE//\\//}"
          cmake --build game --config Debug --parallel
          game/game_C
