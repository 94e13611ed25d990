tags: {}
