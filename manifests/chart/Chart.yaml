apiVersion: v2
name: rolecall
description: Gives each Kubernetes node its roles, from what its cloud says it is.
type: application
version: 0.2.0
appVersion: 0.2.0
keywords: [node, labels, taints, roles, aws, azure, gce]
