unknown: [TAGS]
