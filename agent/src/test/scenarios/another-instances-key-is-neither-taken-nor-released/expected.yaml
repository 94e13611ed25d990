changes: []
problems: ['label team belongs to the instance platform, whose rule "theirs" disagrees']
owned: [team, zone]
right: false
