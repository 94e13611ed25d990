cases:
  - name: a server is dedicated
    tags: {Role: server}
    expect:
      roles: [server]
      taints: ["CriticalAddonsOnly=true:NoExecute"]
  - name: a machine with no Role tag waits
    tags: {Name: untagged}
    expect:
      undecided: [role-tag, dedicated-servers]
