# Every push and pull request runs .ci/run, on the Debian release whose R and Python packages it installs.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:bookworm
    timeout-minutes: 30
    steps:
      - name: Install what the script expects
        run: apt-get update -qq && apt-get install -qq --no-install-recommends bzip2 ca-certificates curl gcc git libc6-dev
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE" && .ci/run
