version: 1
permit: {labels: [example.com/*]}
rules:
  - {name: own, import: {labelPrefix: l/}}
