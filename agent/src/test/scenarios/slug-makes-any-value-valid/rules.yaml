version: 1
permit: {labels: [at, edge, long]}
rules:
  - name: slugs
    labels: {at: $(tags.at|slug), edge: $(tags.edge|slug), long: $(tags.long|slug)}
