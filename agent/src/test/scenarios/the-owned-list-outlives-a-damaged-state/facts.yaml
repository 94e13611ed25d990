tags: {node-role: worker}
