version: "2"

run:
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/espai/espai]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go$
        linters: [bodyclose, forbidigo, noctx, unparam]
      - path: ^(cmd|examples|internal/webstore|internal/suite/(bench|soak))/
        linters: [forbidigo]

  settings:
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|log\.(Print|Fatal|Panic).*|os\.Exit)$
          msg: library code neither prints nor exits; return an error or use a *slog.Logger
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: exported
          arguments: [sayRepetitiveInsteadOfStutters]
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
    # Which espai packages each package may import. Tests may import any.
    depguard:
      rules:
        nativemsg:
          list-mode: lax
          files: ["${config-path}/nativemsg/**", "!$test"]
          deny: &espai
            - pkg: github.com/espai/espai
              desc: the layout in docs/architecture.md does not allow this import
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/nativemsg
        snapshot:
          list-mode: lax
          files: ["${config-path}/snapshot/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/snapshot
        input:
          list-mode: lax
          files: ["${config-path}/input/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/input
        netcap:
          list-mode: lax
          files: ["${config-path}/netcap/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/netcap
        registry:
          list-mode: lax
          files: ["${config-path}/registry/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/registry
        extension:
          list-mode: lax
          files: ["${config-path}/extension/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/extension
            - github.com/espai/espai/nativemsg
            - github.com/espai/espai/browser/transport
            - github.com/espai/espai/registry
        browser:
          list-mode: lax
          files: ["${config-path}/browser/**", "!${config-path}/browser/transport/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/browser
            - github.com/espai/espai/snapshot
            - github.com/espai/espai/input
            - github.com/espai/espai/netcap
        # The engine's rooms. The compiler keeps them from importing browser, and from cycles.
        pure-rooms:
          list-mode: lax
          files: ["${config-path}/internal/{async,fieldvalue,outline,policy,secret,tabstate,feed}/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/browser/transport
            - github.com/espai/espai/internal/async
            - github.com/espai/espai/internal/budget
            - github.com/espai/espai/internal/fault
            - github.com/espai/espai/internal/origin
            - github.com/espai/espai/internal/pdftext
            - github.com/espai/espai/internal/protocol
            - github.com/espai/espai/internal/sitelist
            - github.com/espai/espai/internal/tabstate
        script:
          list-mode: lax
          files: ["${config-path}/internal/script/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/async
            - github.com/espai/espai/internal/budget
            - github.com/espai/espai/internal/fault
            - github.com/espai/espai/internal/outline
            - github.com/espai/espai/internal/pdftext
            - github.com/espai/espai/internal/protocol
            - github.com/espai/espai/internal/secret
        below-actions:
          list-mode: lax
          files: ["${config-path}/internal/{evaluate,lease,override,screenshot,session,settle,sitefilter,wait}/**", "!$test"]
          deny:
            - pkg: github.com/espai/espai/internal/act
              desc: only package browser starts actions
            - pkg: github.com/espai/espai/snapshot
              desc: below the actions, the page is internal/script's
        settle:
          list-mode: lax
          files: ["${config-path}/internal/settle/**", "!$test"]
          deny:
            - pkg: github.com/espai/espai/internal/session
              desc: settling sends no commands, so that it can be tested without a browser
        act:
          list-mode: lax
          files: ["${config-path}/internal/act/**", "!$test"]
          deny:
            - pkg: github.com/espai/espai/internal/lease
              desc: leases are enforced beneath the pipeline, in the transport
            - pkg: github.com/espai/espai/internal/sitefilter
              desc: the site lists are enforced beneath the pipeline, in the transport
        transport:
          list-mode: lax
          files: ["${config-path}/browser/transport/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/browser/transport
        httpapi:
          list-mode: lax
          files: ["${config-path}/httpapi/*.go", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/httpapi/command
            - github.com/espai/espai/httpapi/guard
            - github.com/espai/espai/browser
            - github.com/espai/espai/snapshot
            - github.com/espai/espai/input
            - github.com/espai/espai/netcap
        httpapi-subpackages:
          list-mode: lax
          files: ["${config-path}/httpapi/*/**", "!${config-path}/httpapi/guard/**", "!${config-path}/httpapi/host/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/httpapi
            - github.com/espai/espai/browser
            - github.com/espai/espai/snapshot
            - github.com/espai/espai/input
            - github.com/espai/espai/netcap
        guard:
          list-mode: lax
          files: ["${config-path}/httpapi/guard/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
        host:
          list-mode: lax
          files: ["${config-path}/httpapi/host/**", "!$test"]
          deny: *espai
          allow:
            - github.com/espai/espai/internal/
            - github.com/espai/espai/httpapi/guard
            - github.com/espai/espai/registry
        root:
          list-mode: lax
          files: ["${config-path}/*.go", "!$test"]
          deny:
            - pkg: github.com/espai/espai/httpapi
              desc: a program that only drives a browser should not link the HTTP API
        examples:
          list-mode: lax
          files: ["${config-path}/examples/**", "!$test"]
          deny:
            - pkg: github.com/espai/espai/internal
              desc: an example must work when copied out of this module
