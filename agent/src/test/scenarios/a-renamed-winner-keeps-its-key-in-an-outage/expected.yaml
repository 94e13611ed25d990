changes: []
problems: ['cannot read tag team']
owned: [team]
right: false
