version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, misspell, nolintlint, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/plumb-tf/plumb]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
