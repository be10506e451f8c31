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
          files: ["**/container/*.go", "**/expand/*.go", "**/flatten/*.go", "**/internal/engine/**", "!$test"]
          deny:
            - { pkg: github.com/gkeshim/gkeshim/container/containertest, desc: the library links no test code }
            - { pkg: github.com/gkeshim/gkeshim/internal/harness, desc: the library links no test code }
            - { pkg: github.com/gkeshim/gkeshim/internal/provider, desc: the library does not know the reference provider }
            - { pkg: github.com/gkeshim/gkeshim/expand, desc: expand and flatten import container and not each other }
            - { pkg: github.com/gkeshim/gkeshim/flatten, desc: expand and flatten import container and not each other }
        managed:
          files: ["**/container/managed/*.go", "!$test"]
          deny:
            - { pkg: github.com/gkeshim/gkeshim/container/containertest, desc: the library links no test code }
            - { pkg: github.com/gkeshim/gkeshim/internal/harness, desc: the library links no test code }
            - { pkg: github.com/gkeshim/gkeshim/internal/provider, desc: the library does not know the reference provider }
        engine:
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - { pkg: github.com/gkeshim/gkeshim/container, desc: the engine is below the public packages }
        meaning:
          files: ["**/internal/engine/meaning/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        wire:
          files: ["**/internal/engine/wire/*.go", "**/internal/engine/calls/*.go", "**/internal/engine/topology/*.go", "!$test"]
          deny:
            - { pkg: github.com/hashicorp, desc: only the adapter knows the SDK }
            - { pkg: github.com/gkeshim/gkeshim/internal/engine/sdk, desc: only the adapter knows the SDK }
            - { pkg: github.com/gkeshim/gkeshim/internal/engine/server, desc: only the adapter knows the SDK }
        adapter:
          files: ["**/internal/engine/sdk/*.go", "!$test"]
          deny:
            - { pkg: google.golang.org/api, desc: the adapter does not know GKE }
            - { pkg: github.com/gkeshim/gkeshim/internal/engine/wire, desc: the adapter does not know GKE }
        server:
          files: ["**/internal/engine/server/*.go", "!$test"]
          deny:
            - { pkg: google.golang.org/api, desc: the server wrapper does not know the API }
            - { pkg: github.com/gkeshim/gkeshim/internal/engine/wire, desc: the server wrapper does not know the API }
            - { pkg: github.com/gkeshim/gkeshim/internal/engine/calls, desc: the server wrapper does not know the API }
        provider:
          files: ["**/internal/provider/*.go", "!$test"]
          deny:
            - { pkg: github.com/gkeshim/gkeshim/internal, desc: the reference provider uses the public API alone }
        emulator:
          files: ["**/containertest/*.go", "!$test"]
          deny:
            - { pkg: "github.com/gkeshim/gkeshim/container$", desc: the emulator must be able to disagree with the tables }
            - { pkg: github.com/gkeshim/gkeshim/internal/engine, desc: the emulator must be able to disagree with the tables }
  exclusions:
    rules:
      # The baseline is written in upstream's manner on purpose.
      - path: internal/acceptance/benchmark/
        linters: [forcetypeassert]
      # So is the README's snippet.
      - path: internal/acceptance/readme_test.go
        linters: [forcetypeassert]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
