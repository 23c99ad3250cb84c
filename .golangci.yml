version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  exclusions:
    rules:
      # The compiler calls this package by name, and reads its structs by their layout.
      - path: ^device/runtime/
        linters: [unused]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
