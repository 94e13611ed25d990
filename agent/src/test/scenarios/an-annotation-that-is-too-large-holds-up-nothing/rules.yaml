version: 1
permit: {labels: [owner], annotations: [owner]}
rules:
  - name: owner
    labels: {owner: b}
    annotations: {owner: "$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)$(tags.t)"}
