tags: {node-role: "worker,Master"}
