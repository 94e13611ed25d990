tags:
  l/example.com/at: lab@l
  l/example.com/edge: _rg
  l/example.com/long: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa-bbbbbbb
  l/example.com/ok: ok
