version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forcetypeassert
    - gocritic
    - misspell
    - nilerr
    - noctx
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        library:
          files: ["**/container/*.go", "**/expand/*.go", "**/flatten/*.go", "!$test"]
          deny:
            - { pkg: github.com/gkeshim/gkeshim/container/containertest, desc: the library links no test code }
            - { pkg: github.com/gkeshim/gkeshim/expand, desc: expand and flatten import container and not each other }
            - { pkg: github.com/gkeshim/gkeshim/flatten, desc: expand and flatten import container and not each other }
        provider:
          files: ["**/internal/provider/*.go", "!$test"]
          deny:
            - { pkg: github.com/gkeshim/gkeshim/internal, desc: the reference provider uses the public API alone }
        emulator:
          files: ["**/containertest/*.go", "!$test"]
          deny:
            - { pkg: "github.com/gkeshim/gkeshim/container$", desc: the emulator must be able to disagree with the tables }
            - { pkg: github.com/gkeshim/gkeshim/internal/model, desc: the emulator must be able to disagree with the tables }
  exclusions:
    rules:
      # The baseline is written in upstream's manner on purpose.
      - path: internal/acceptance/benchmark/
        linters: [forcetypeassert]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
