version: 1
rules:
  - {name: import, required: true, import: {labelPrefix: l/}}
