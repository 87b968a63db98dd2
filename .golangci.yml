version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - makezero
    - nilerr
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    depguard:
      # Imports point down the layers of docs/architecture.md. Each rule names the folders that
      # may import a layer: those above it, and its own. Go itself guards the private parts.
      rules:
        front:
          files: [$all, "!${config-path}/{cmd,evaluation}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/evaluation, desc: imports point down }
        analysis:
          files: [$all, "!${config-path}/{cmd,evaluation,analysis}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/analysis, desc: imports point down }
        check:
          files: [$all, "!${config-path}/{cmd,evaluation,analysis,check}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/check, desc: imports point down }
        diff:
          files: [$all, "!${config-path}/{cmd,evaluation,analysis,check,diff}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/diff, desc: imports point down }
        analyses:
          files: [$all, "!${config-path}/{cmd,evaluation,analysis,check,diff,community,transform,simulate}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/community, desc: imports point down }
            - { pkg: github.com/wastenot-bio/wastenot/transform, desc: imports point down }
            - { pkg: github.com/wastenot-bio/wastenot/simulate, desc: imports point down }
        models:
          files: [$all, "!${config-path}/{cmd,evaluation,analysis,check,diff,community,transform,simulate,model,normalize}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/model, desc: imports point down }
            - { pkg: github.com/wastenot-bio/wastenot/normalize, desc: imports point down }
        screen:
          files: [$all, "!${config-path}/{cmd,evaluation,format,analysis,screen}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/screen, desc: imports point down }
        files:
          files: [$all, "!${config-path}/{cmd,evaluation,format}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/format, desc: statistics know nothing of files }
        core:
          files: [$all, "!${config-path}/{cmd,evaluation,analysis,check,diff,community,transform,simulate,model,normalize,screen,format,study,tree,table,design,dist,internal/reference,internal/studytest}/**", "!$test"]
          deny:
            - { pkg: github.com/wastenot-bio/wastenot/study, desc: internal/ holds numerics and plumbing only }
            - { pkg: github.com/wastenot-bio/wastenot/tree, desc: internal/ holds numerics and plumbing only }
            - { pkg: github.com/wastenot-bio/wastenot/table, desc: internal/ holds numerics and plumbing only }
            - { pkg: github.com/wastenot-bio/wastenot/design, desc: internal/ holds numerics and plumbing only }
            - { pkg: github.com/wastenot-bio/wastenot/dist, desc: internal/ holds numerics and plumbing only }
    errcheck:
      exclude-functions: # writes to a buffer, whose Flush reports the error, or to standard error
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.Exit|log\.Fatal.*)$
          msg: library packages never print or exit
    gocognit:
      min-complexity: 40
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    rules:
      - path: (_test\.go$|(^|/)(cmd|bench|experiments)/|(^|/)main\.go$)
        linters: [forbidigo]
      - source: "defer .*\\.Close\\(\\)" # files that were written are closed explicitly
        linters: [errcheck]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
