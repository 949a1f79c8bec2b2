# It expects Proctor as a submodule in third_party/proctor, and a test executable named mytests.
# A pipeline cannot set how long its artifacts stay: set "Days to keep artifacts" to a few in the
# project's retention settings, and keep the runs themselves for the 14 days of history.
trigger: [main]
pr: [main]

pool:
  vmImage: ubuntu-24.04

jobs:
  - job: build
    steps:
      - checkout: self
        submodules: true
      - bash: |
          set -e
          third_party/proctor/.ci/setup build
          cmake -S third_party/proctor -B proctor-build -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
          cmake --build proctor-build -j "$(nproc)"
          cmake --install proctor-build --prefix "$PWD/proctor"
          cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo -DCMAKE_PREFIX_PATH="$PWD/proctor"
          cmake --build build -j "$(nproc)"
          tar -cf programs.tar build/mytests proctor/bin/proctor
        displayName: Build
      - publish: programs.tar
        artifact: programs

  - job: test
    dependsOn: build
    strategy:
      parallel: 3
    steps:
      - download: current
        artifact: programs
      - bash: tar -xf "$PIPELINE_WORKSPACE/programs/programs.tar"
      - bash: >-
          build/mytests --shard "$SYSTEM_JOBPOSITIONINPHASE/$SYSTEM_TOTALJOBSINPHASE"
          --retry-failed-tests 1 --crashdump --report-trx --results-directory results
        displayName: Test
      - publish: results
        artifact: results-$(System.JobPositionInPhase)-$(System.JobAttempt)
        displayName: Hand the results to the merge
        condition: succeededOrFailed()

  # This job succeeds also when tests failed, which is why the cache is saved then too.
  - job: report
    dependsOn: [build, test]
    condition: and(not(canceled()), succeeded('build'))
    variables:
      testResult: $[ dependencies.test.result ]
    steps:
      - download: current
      - bash: |
          set -e
          tar -xf "$PIPELINE_WORKSPACE/programs/programs.tar"
          sudo apt-get update -qq && sudo apt-get install -y -qq libpugixml1v5
      - bash: |
          # A shard that was run again has a folder for each attempt, and the last one counts.
          mkdir downloads
          printf '%s\n' "$PIPELINE_WORKSPACE"/results-* | sort -V | while read -r folder; do
            name=${folder##*/}
            rm -rf "downloads/${name%-*}" && mv "$folder" "downloads/${name%-*}"
          done
        displayName: Collect
      - task: Cache@2
        inputs:
          path: history
          key: test-history | "$(Build.BuildId)" | "$(System.JobAttempt)"
          restoreKeys: test-history
      - bash: |
          upload=all
          if [[ $TESTRESULT == Succeeded ]]; then upload=off; fi
          proctor/bin/proctor merge downloads --history history/tests.db \
            --output evidence/tests.html --output evidence/tests.trx \
            --report-azdo --report-azdo-flaky-history 14 --report-azdo-summary \
            --publish-azdo-test-results --report-azdo-upload-artifacts "$upload"
        displayName: Merge
        env:
          SYSTEM_ACCESSTOKEN: $(System.AccessToken)
