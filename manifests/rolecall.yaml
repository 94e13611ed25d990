# Rendered from manifests/chart by scripts/manifests. Set the image before you apply it.
---
# Source: rolecall/templates/namespace.yaml
apiVersion: v1
kind: Namespace
metadata:
  name: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
    # Only this level allows the host's network. In every other respect the pods meet `restricted`.
    pod-security.kubernetes.io/enforce: privileged

---
# Source: rolecall/templates/quota.yaml
apiVersion: v1
kind: ResourceQuota
metadata:
  name: rolecall
  namespace: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  hard:
    pods: 1M
  scopeSelector:
    matchExpressions:
      - scopeName: PriorityClass
        operator: In
        values: [system-node-critical]

---
# Source: rolecall/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "rolecall"
  namespace: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
---
# Source: rolecall/templates/rbac.yaml
# These rules cannot say "its own Node", or "only these keys". For writes, the admission policy does.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, patch]
---
# Source: rolecall/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rolecall
subjects:
  # This is the service account, spelt as the policy spells it. kustomize rewrites neither name, so an account that it moves
  # out of the policy's reach loses its rights too. To move Rolecall, use the kustomize base.
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: system:serviceaccount:rolecall:rolecall
---
# Source: rolecall/templates/rbac.yaml
# A Node's Events are kept in the default namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: rolecall
  namespace: default
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
# Source: rolecall/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rolecall
  namespace: default
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rolecall
subjects:
  # This is the service account, spelt as the policy spells it. kustomize rewrites neither name, so an account that it moves
  # out of the policy's reach loses its rights too. To move Rolecall, use the kustomize base.
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: system:serviceaccount:rolecall:rolecall

---
# Source: rolecall/templates/daemonset.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rolecall
  namespace: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: rolecall
      app.kubernetes.io/component: agent
  minReadySeconds: 10
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        app.kubernetes.io/component: agent
        app.kubernetes.io/name: rolecall
      annotations:
        rolecall.io/rules: |
          rules:
          - name: role-tag
            roles:
            - $(tags.node-role)
          version: 1
    spec:
      serviceAccountName: "rolecall"
      priorityClassName: "system-node-critical"
      terminationGracePeriodSeconds: 5
      tolerations:
        - operator: Exists
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: eks.amazonaws.com/compute-type
                operator: NotIn
                values:
                - fargate
                - hybrid
              - key: type
                operator: NotIn
                values:
                - virtual-kubelet
              - key: cloud.google.com/autopilot-managed-node
                operator: NotIn
                values:
                - "true"
              - key: sagemaker.amazonaws.com/compute-type
                operator: NotIn
                values:
                - hyperpod
              - key: kubernetes.azure.com/managed
                operator: NotIn
                values:
                - "false"
              - key: cloud.google.com/gke-unmanaged-node
                operator: NotIn
                values:
                - "true"
      nodeSelector:
        kubernetes.io/os: linux
      hostNetwork: true
      dnsPolicy: Default
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
        # The rules are part of the pod, not of a ConfigMap, so each revision keeps its own and a rollback restores them.
        - name: rules
          downwardAPI:
            items:
              - path: rolecall.yaml
                fieldRef:
                  fieldPath: metadata.annotations['rolecall.io/rules']
      containers:
        - name: rolecall
          image: "rolecall:0.2.0"
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            limits:
              memory: 192Mi
            requests:
              cpu: 5m
              memory: 55Mi
          volumeMounts:
            - name: rules
              mountPath: /etc/rolecall
              readOnly: true
          args:
            - run
            - --listen=:9790
            - --log-format=text
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: ROLECALL_CONFIG
              value: /etc/rolecall/rolecall.yaml
            # This stands for --instance. An image that is rolled back ignores a variable, but would refuse a flag.
            - name: ROLECALL_INSTANCE
              value: "rolecall"
          readinessProbe:
            httpGet:
              path: /readyz
              port: 9790
            periodSeconds: 10
            timeoutSeconds: 5
          livenessProbe:
            httpGet:
              path: /healthz
              port: 9790
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 6

---
# Source: rolecall/templates/policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  failurePolicy: Fail
  matchConditions:
    - name: from-the-agent
      expression: >-
        request.userInfo.username in ["system:serviceaccount:rolecall:rolecall","system:serviceaccount:rolecall:rolecall-controller"]
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [nodes]
        scope: "*"
  variables:
    - name: ownNode
      expression: request.userInfo.?extra[?"authentication.kubernetes.io/node-name"][?0].orValue("")
    - name: oldLabels
      expression: oldObject.metadata.?labels.orValue({})
    - name: newLabels
      expression: object.metadata.?labels.orValue({})
    - name: changedLabels
      expression: >-
        variables.newLabels.filter(k, !(k in variables.oldLabels) || variables.oldLabels[k] != variables.newLabels[k])
        + variables.oldLabels.filter(k, !(k in variables.newLabels))
    - name: oldAnnotations
      expression: oldObject.metadata.?annotations.orValue({})
    - name: newAnnotations
      expression: object.metadata.?annotations.orValue({})
    - name: changedAnnotations
      expression: >-
        variables.newAnnotations.filter(k, !(k in variables.oldAnnotations) || variables.oldAnnotations[k] != variables.newAnnotations[k])
        + variables.oldAnnotations.filter(k, !(k in variables.newAnnotations))
    - name: oldTaints
      expression: oldObject.spec.?taints.orValue([])
    - name: newTaints
      expression: object.spec.?taints.orValue([])
    # The owned list names the keys that Rolecall added: a label by its key, a taint as key:Effect, and an annotation as
    # key:annotation. A listed key may be removed whatever `permit` now says, which is what lets a rollback take back what
    # the newer rules added.
    - name: oldOwned
      expression: variables.oldAnnotations[?"rolecall.io/owned"].orValue("").split(",")
    - name: newlyOwned
      expression: >-
        !("rolecall.io/owned" in variables.changedAnnotations) ? []
        : variables.newAnnotations[?"rolecall.io/owned"].orValue("").split(",").filter(k, k != "" && !(k in variables.oldOwned))
    - name: oldTaintIds
      expression: variables.oldTaints.map(t, t.key + ":" + t.effect)
    - name: newTaintIds
      expression: variables.newTaints.map(t, t.key + ":" + t.effect)
    # A key that joins the list is checked as a change would be. One that this write adds is checked as a change anyway.
    - name: adoptedLabels
      expression: variables.newlyOwned.filter(k, k in variables.oldLabels)
    - name: newlyOwnedAnnotations
      expression: variables.newlyOwned.filter(k, k.endsWith(":annotation")).map(k, k.substring(0, size(k) - size(":annotation")))
    - name: adoptedTaints
      expression: variables.newlyOwned.filter(k, k.contains(":") && k in variables.oldTaintIds).map(k, k.split(":"))
    # Removing the gate is always allowed, so it does not count as a change. Adding or altering it does.
    - name: changedTaints
      expression: >-
        variables.newTaints.filter(t, !(t in variables.oldTaints))
        + variables.oldTaints.filter(t, t.key != "startup-taint.cluster-autoscaler.kubernetes.io/rolecall" && !(t in variables.newTaints))
    - name: controlPlaneRoles
      expression: '["control-plane", "controlplane", "master", "etcd"]'
    - name: controlPlaneKeys
      expression: variables.controlPlaneRoles.map(role, "node-role.kubernetes.io/" + role)
    - name: isControlPlaneNode
      expression: >-
        oldObject.metadata.name.matches("^(?:)$")
        || variables.oldLabels[?"kubernetes.io/role"].orValue("").lowerAscii() in variables.controlPlaneRoles
        || variables.oldLabels.exists(k, k.lowerAscii() in variables.controlPlaneKeys)
  validations:
    - message: the agent may change only the Node that its pod runs on
      reason: Forbidden
      expression: variables.ownNode == oldObject.metadata.name
    - message: the agent may change only the labels in permit.labels
      reason: Forbidden
      expression: >-
        variables.changedLabels.all(k, k.matches("^(?:node-role\\.kubernetes\\.io/.*|kubernetes\\.io/role)$")
        || k in ["rolecall.io/waiting", "rolecall.io/disrupted"]
        || (!(k in variables.newLabels) && k in variables.oldOwned))
    - message: the agent may change only the taints in permit.taints and permit.effects, and may not add the gate
      reason: Forbidden
      expression: >-
        variables.changedTaints.all(t, (t.key != "startup-taint.cluster-autoscaler.kubernetes.io/rolecall"
        && t.key.matches("^(?:node-role\\.kubernetes\\.io/.*)$")
        && t.effect in ["NoSchedule","PreferNoSchedule"])
        || (t in variables.oldTaints && t.key + ":" + t.effect in variables.oldOwned))
    - message: the agent may put on the owned list only keys that are on the Node
      reason: Forbidden
      expression: >-
        variables.newlyOwned.all(k, k in variables.newLabels || k.endsWith(":annotation") || k in variables.newTaintIds)
        && variables.newlyOwnedAnnotations.all(k, k in variables.newAnnotations)
    - message: the agent may put on the owned list only the annotations in permit.annotations
      reason: Forbidden
      expression: >-
        variables.newlyOwnedAnnotations.all(k, !k.startsWith("rolecall.io/")
        && k.matches("^(?:)$"))
    - message: the agent may put on the owned list only the labels in permit.labels
      reason: Forbidden
      expression: >-
        variables.adoptedLabels.all(k, k.matches("^(?:node-role\\.kubernetes\\.io/.*|kubernetes\\.io/role)$"))
    - message: the agent may put on the owned list only the taints in permit.taints and permit.effects
      reason: Forbidden
      expression: >-
        variables.adoptedTaints.all(t, t[0] != "startup-taint.cluster-autoscaler.kubernetes.io/rolecall"
        && t[0].matches("^(?:node-role\\.kubernetes\\.io/.*)$")
        && t[1] in ["NoSchedule","PreferNoSchedule"])
    - message: the agent may change control-plane roles only on a node that has one or is in permit.controlPlaneNodes
      reason: Forbidden
      expression: >-
        !(variables.changedLabels.exists(k, k.lowerAscii() in variables.controlPlaneKeys)
        || variables.changedTaints.exists(t, t.key.lowerAscii() in variables.controlPlaneKeys
        && !(t in variables.oldTaints && t.key + ":" + t.effect in variables.oldOwned))
        || variables.adoptedTaints.exists(t, t[0].lowerAscii() in variables.controlPlaneKeys)
        || variables.newLabels[?"kubernetes.io/role"].orValue("").lowerAscii() in variables.controlPlaneRoles)
        || variables.isControlPlaneNode
    - message: the agent may change only the annotations under rolecall.io/ and in permit.annotations
      reason: Forbidden
      expression: >-
        variables.changedAnnotations.all(k, k.startsWith("rolecall.io/")
        || k.matches("^(?:)$")
        || (!(k in variables.newAnnotations) && k + ":annotation" in variables.oldOwned))
    - message: only a person may pause a Node, end a pause or approve a plan
      reason: Forbidden
      expression: >-
        !("rolecall.io/paused" in variables.changedAnnotations)
        && !("rolecall.io/approved" in variables.changedAnnotations && "rolecall.io/approved" in variables.newAnnotations)
    # These two walk the fields by name, so they also cover those that Kubernetes has yet to add.
    - message: the agent may change nothing in the spec but taints
      reason: Forbidden
      expression: >-
        dyn(object.spec).all(f, f == "taints" || (f in dyn(oldObject.spec) && dyn(object.spec)[f] == dyn(oldObject.spec)[f]))
        && dyn(oldObject.spec).all(f, f == "taints" || f in dyn(object.spec))
    - message: the agent may change nothing in the metadata but labels and annotations
      reason: Forbidden
      expression: >-
        dyn(object.metadata).all(f, f in ["labels", "annotations", "managedFields", "generation"]
        || (f in dyn(oldObject.metadata) && dyn(object.metadata)[f] == dyn(oldObject.metadata)[f]))
        && dyn(oldObject.metadata).all(f, f in ["labels", "annotations", "managedFields"] || f in dyn(object.metadata))
---
# Source: rolecall/templates/policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rolecall-events
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  failurePolicy: Fail
  matchConditions:
    - name: from-the-agent
      expression: >-
        request.userInfo.username in ["system:serviceaccount:rolecall:rolecall","system:serviceaccount:rolecall:rolecall-controller"]
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [events]
        scope: "*"
  variables:
    - name: ownNode
      expression: request.userInfo.?extra[?"authentication.kubernetes.io/node-name"][?0].orValue("")
  validations:
    - message: the agent may send Events only about the Node that its pod runs on
      reason: Forbidden
      expression: >-
        request.namespace == "default" && object.involvedObject.?kind.orValue("") == "Node"
        && (variables.ownNode != "" && object.involvedObject.?name.orValue("") == variables.ownNode)
---
# Source: rolecall/templates/policy.yaml
# The agent restores what its annotations say, so a kubelet that could write them could have it set any permitted key.
# Others hold the approvals and the pauses, and the two labels decide what is held.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rolecall-kubelets
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  failurePolicy: Fail
  matchConditions:
    - name: from-a-kubelet
      expression: '"system:nodes" in request.userInfo.?groups.orValue([])'
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [nodes, nodes/status]
        scope: "*"
  variables:
    - name: before
      expression: 'oldObject == null ? {} : oldObject.metadata.?annotations.orValue({})'
    - name: after
      expression: object.metadata.?annotations.orValue({})
    # A heartbeat changes no annotation, so it passes on this one cheap comparison, however many the Node has.
    - name: untouched
      expression: variables.before == variables.after
    - name: bytesBefore
      expression: >-
        variables.before.map(k, k.startsWith("rolecall.io/") ? 0 : size(k) + size(bytes(variables.before[k]))).sum()
    - name: bytesAfter
      expression: >-
        variables.after.map(k, k.startsWith("rolecall.io/") ? 0 : size(k) + size(bytes(variables.after[k]))).sum()
  validations:
    - message: a kubelet may not add or change the annotations under rolecall.io/
      reason: Forbidden
      expression: >-
        variables.untouched || variables.after.all(k, !k.startsWith("rolecall.io/")
        || (k in variables.before && variables.before[k] == variables.after[k]))
    - message: a kubelet may not remove the annotations under rolecall.io/
      reason: Forbidden
      expression: variables.untouched || variables.before.all(k, !k.startsWith("rolecall.io/") || k in variables.after)
    - message: a kubelet may not set, change or remove the label rolecall.io/waiting
      reason: Forbidden
      expression: >-
        object.metadata.?labels[?"rolecall.io/waiting"]
        == (oldObject == null ? optional.none() : oldObject.metadata.?labels[?"rolecall.io/waiting"])
    - message: a kubelet may not set, change or remove the label rolecall.io/disrupted
      reason: Forbidden
      expression: >-
        object.metadata.?labels[?"rolecall.io/disrupted"]
        == (oldObject == null ? optional.none() : oldObject.metadata.?labels[?"rolecall.io/disrupted"])
    # A Node with no room for Rolecall's record, or with more keys than the first policy can check within CEL's cost limit, could
    # not be given a taint or lose a role. These limits are far above what a kubelet needs, and only stop it from adding more.
    - message: a kubelet may not give its Node more than 2000 labels, 2000 annotations or 200 taints
      reason: Forbidden
      expression: >-
        (size(object.metadata.?labels.orValue({})) <= 2000
        || (oldObject != null && size(object.metadata.labels) <= size(oldObject.metadata.?labels.orValue({}))))
        && (size(variables.after) <= 2000 || size(variables.after) <= size(variables.before))
        && (oldObject != null || size(object.spec.?taints.orValue([])) <= 200)
    - message: a kubelet may not give its Node more than 128 KiB of annotations
      reason: Forbidden
      expression: variables.untouched || variables.bytesAfter <= 131072 || variables.bytesAfter <= variables.bytesBefore
---
# Source: rolecall/templates/policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rolecall
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rolecall
  validationActions: [Deny]
---
# Source: rolecall/templates/policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rolecall-events
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rolecall-events
  validationActions: [Deny]
---
# Source: rolecall/templates/policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rolecall-kubelets
  labels:
    app.kubernetes.io/name: rolecall
    app.kubernetes.io/version: 0.2.0
spec:
  policyName: rolecall-kubelets
  validationActions: [Deny]
