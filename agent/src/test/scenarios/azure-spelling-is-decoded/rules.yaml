version: 1
permit: {labels: [example.com/*], taints: [dedicated, other, odd]}
rules:
  - {name: autoscaler, import: cluster-autoscaler}
