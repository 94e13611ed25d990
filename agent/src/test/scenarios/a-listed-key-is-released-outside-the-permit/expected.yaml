changes:
  - 'remove label team=a (x)'
  - 'remove taint dedicated:NoExecute (x)'
problems: []
owned: []
right: true
