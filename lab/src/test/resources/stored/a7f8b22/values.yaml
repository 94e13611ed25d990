# Values that the first release's (a7f8b22) chart accepts. Never edit this.
config:
  cloud: aws
  gate: {timeout: 1h}
  roleValue: "true"
  permit:
    labels: [node-role.kubernetes.io/*, example.com/*]
    taints: example.com/*
  rules:
    - name: role-tag
      required: yes
      roles: $(tags.node-role)
    - name: dedicate
      when: {roles: gpu, metadata: {lifecycle: spot}, nodeName: "*"}
      unless: {tags: {env: prod}, nodeLabels: {pool: shared}}
      labels: {example.com/team: $(tags.Team|slug)}
      taints: ["example.com/dedicated=true:NoSchedule"]
      removeLabels: [example.com/legacy]
    - name: import
      import: {labelPrefix: l/, taintPrefix: t/}
dryRun: false
apiServer: https://api.example.com:6443
hostNetwork: true
port: 9791
livenessProbe: {enabled: false}
logFormat: json
image: {repository: registry.example.com/rolecall, tag: 0.1.0, pullPolicy: Always}
imagePullSecrets: [{name: registry}]
admissionPolicy: {enabled: true}
namespace: {create: true}
serviceAccount: {annotations: {example.com/role: reader}}
extraEnv: [{name: AWS_USE_FIPS_ENDPOINT, value: "true"}]
podAnnotations: {example.com/note: kept}
podLabels: {example.com/team: platform}
resources: {limits: {memory: 256Mi}}
maxUnavailable: 3
minReadySeconds: 0
priorityClassName: system-cluster-critical
nodeSelector: {example.com/served: "true"}
tolerations: [{operator: Exists}]
podMonitor: {enabled: false, interval: 30s}
alerts: {enabled: false, gatedFor: 5m}
