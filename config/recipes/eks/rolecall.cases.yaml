cases:
  - name: the CI group is dedicated
    node: {labels: {eks.amazonaws.com/nodegroup: gitlab-worker}}
    expect:
      roles: [gitlab-worker]
      taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
  - name: any other group gets only its role
    node: {labels: {eks.amazonaws.com/nodegroup: Shop}}
    expect:
      roles: [shop]
      taints: []
  - name: a group for one zone shares its role with the other zones' groups
    node: {labels: {eks.amazonaws.com/nodegroup: web-1a}}
    expect: {roles: [web]}
  - name: the zone may be written in full
    node: {labels: {eks.amazonaws.com/nodegroup: web-us-east-1b}}
    expect: {roles: [web]}
  - name: the ending that Terraform generates is dropped, and so is a zone before it
    node: {labels: {eks.amazonaws.com/nodegroup: gitlab-worker-1a-20260101120000000000000001}}
    expect:
      roles: [gitlab-worker]
      taints: ["node-role.kubernetes.io/gitlab-worker=true:NoSchedule"]
  - name: some versions of Terraform generate a random ending
    node: {labels: {eks.amazonaws.com/nodegroup: web-k3Jd82mXq0PzLw7TbN41sYv9Ce}}
    expect: {roles: [web]}
