tags: {l/team: a}
