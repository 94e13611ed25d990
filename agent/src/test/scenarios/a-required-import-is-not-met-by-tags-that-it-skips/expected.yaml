changes: []
problems: ['it imports nothing, since tag l/team names a key outside permit.labels, and the rule is required']
right: false
