# "goreleaser release --snapshot --clean" builds every archive and wheel under dist-release/.
# It needs Python 3.11 or later. .github/workflows/release.yml runs it for a tag.
version: 2
project_name: wastenot
dist: dist-release # dist/ is a Go package

before:
  hooks:
    - .ci/notices THIRD_PARTY_NOTICES.txt

builds:
  - main: ./cmd/wastenot
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w] # the Go tool records the version from the tag
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post: python3 bindings/python/backend.py "{{ .Path }}" {{ .Os }}/{{ .Arch }} THIRD_PARTY_NOTICES.txt dist-release

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - THIRD_PARTY_NOTICES.txt
      - README.md
      - CHANGELOG.md
      - docs
      - workflow
      - bindings/r # so that one download serves an R user

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist-release/*.whl

release:
  draft: true # a person reads it, then publishes it
  extra_files:
    - glob: dist-release/*.whl

changelog:
  disable: true # CHANGELOG.md is the record
