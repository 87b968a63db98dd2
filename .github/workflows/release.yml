# Pushing a tag such as v0.2.0 drafts a release: archives and wheels for six platforms, and their checksums.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - name: Test
        run: go test ./...
      - name: Check that the tag is the source's version
        run: |
          go build -o "$RUNNER_TEMP/wastenot" ./cmd/wastenot
          test "$("$RUNNER_TEMP/wastenot" --version)" = "wastenot $GITHUB_REF_NAME"
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          args: release --clean
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
