version: 1
permit: {labels: [team]}
rules:
  - {name: default-team, labels: {team: none}}
  - {name: new-name, labels: {team: $(tags.team)}}
