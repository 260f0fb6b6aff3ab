name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run setup
      # The image has the other toolchains. On macOS, those that are missing are skipped.
      - name: Install the tools of tests/toolchains
        if: runner.os == 'Linux'
        run: >
          sudo apt-get update -qq && sudo apt-get install -qq -y --no-install-recommends
          lua5.4 python3-{pip,pytest,setuptools,wheel} junit4 libsurefire-java libmaven-{compiler,resources}-plugin-java
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
        if: runner.os != 'Windows'
        env:
          # Only the Linux image has a browser on the path.
          REQUIRE_CHROMIUM: ${{ runner.os == 'Linux' && '1' || '' }}
          REQUIRE_TOOLCHAINS: ${{ runner.os == 'Linux' && '1' || '' }}
      # The other host tests script agents that use bash, which DSH does not offer on Windows.
      - run: npm test -- tests/unit tests/long tests/host/package.test.ts
        if: runner.os == 'Windows'
      # The tests have rebuilt it. Where lib/ is not committed, there is nothing to compare.
      - name: A committed build matches its source
        run: git diff --exit-code --stat -- lib
