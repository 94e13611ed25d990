changes: []
problems:
  - 'name the node in permit.controlPlaneNodes'
right: false
