warming: true
tags: {node-role: worker}
