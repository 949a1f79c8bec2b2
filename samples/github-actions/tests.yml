# Copy to .github/workflows/. It expects Proctor as a submodule in third_party/proctor, and a test
# executable named mytests.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build
        run: |
          third_party/proctor/.ci/setup build
          cmake -S third_party/proctor -B proctor-build -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
          cmake --build proctor-build -j "$(nproc)"
          cmake --install proctor-build --prefix "$PWD/proctor"
          cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_PREFIX_PATH="$PWD/proctor"
          cmake --build build -j "$(nproc)"
          tar -cf programs.tar build/mytests proctor/bin/proctor
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: programs.tar
          retention-days: 1

  test:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - run: tar -xf programs.tar
      - name: Test
        env:
          SHARD: ${{ matrix.shard }}
        run: >-
          build/mytests --shard "$SHARD/3" --retry-failed-tests 1 --crashdump
          --report-trx --results-directory results
      - name: Hand the results to the merge
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.shard }}
          path: results
          overwrite: true
          retention-days: 1

  report:
    needs: [build, test]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-24.04
    steps:
      # Annotations point only at files that are checked out.
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: downloads
      - run: |
          tar -xf programs.tar
          sudo apt-get update -qq && sudo apt-get install -y -qq libpugixml1v5
      - uses: actions/cache/restore@v4
        with:
          path: history
          key: test-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: test-history-
      - name: Merge
        run: >-
          proctor/bin/proctor merge downloads --history history/tests.db --report-gh
          --output evidence/tests.html --output evidence/tests.trx
      # The plain cache action saves nothing after a failure, and failures are what history is for.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && github.event_name == 'push' }}
        with:
          path: history
          key: test-history-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Keep the evidence
        if: ${{ failure() || needs.test.result == 'failure' }}
        uses: actions/upload-artifact@v4
        with:
          name: evidence-${{ github.run_attempt }}
          path: evidence
          retention-days: 5
