version: 1
rules: []
