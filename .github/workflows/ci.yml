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
      # The other tests need bash, file symlinks, POSIX modes or signals.
      - name: Test the rules, the host's stand-ins and writing files
        if: runner.os == 'Windows'
        shell: bash
        run: >
          npm test -- tests/unit/engine/ tests/unit/{first-tries,host,redact,text,traffic,words}.test.ts
          tests/long/{invariants,patterns,plan,windows}.test.ts
      - name: Install the tarball and run a campaign
        if: runner.os == 'Windows'
        shell: bash
        run: npm test -- tests/host/package.test.ts -t tarball
      # The tests have rebuilt it. Where lib/ is not committed, there is nothing to compare.
      - name: A committed build matches its source
        run: git diff --exit-code --stat -- lib

  bubblewrap:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - name: Install bubblewrap, and let it make its namespaces
        run: |
          sudo apt-get update -qq && sudo apt-get install -qq -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:bubblewrap
