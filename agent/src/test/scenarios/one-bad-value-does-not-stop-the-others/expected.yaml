changes:
  - 'add label example.com/ok=ok (own)'
problems:
  - '"lab@l", which does not give a valid label value'
  - '"_rg", which does not give a valid label value'
  - 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-bbbbbbb'
right: false
