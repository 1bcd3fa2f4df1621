version: 2
project_name: plumb

before:
  hooks:
    - go run ./cmd/plumb notices ./cmd/plumb

builds:
  - main: ./cmd/plumb
    env: [CGO_ENABLED=0]
    # The version that the go command stamps is the one that plumb new requires.
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, CHANGELOG.md, THIRD_PARTY_NOTICES.txt]
    format_overrides:
      - goos: windows
        formats: [zip]
