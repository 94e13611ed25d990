tags: {node-role: master}
