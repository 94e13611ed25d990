version: 1
permit: {labels: [team, old]}
rules:
  - {name: base, labels: {old: $(nodeLabels.absent)}}
  - {name: team, onError: warn, labels: {team: $(tags.team)}}
