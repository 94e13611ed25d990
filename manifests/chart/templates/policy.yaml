{{- if and (include "rolecall.enabled" .) .Values.admissionPolicy.enabled }}
{{- if semverCompare "<1.30.0-0" .Capabilities.KubeVersion.Version }}
{{- fail (printf "Kubernetes %s cannot confine each agent to its own Node, which takes 1.30. To install an agent whose token can edit every Node, set admissionPolicy.enabled=false." .Capabilities.KubeVersion.Version) }}
{{- end }}
{{- $name := include "rolecall.clusterName" . }}
{{- $bounds := include "rolecall.bounds" . | fromJson -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  {{- include "rolecall.policyScope" . | nindent 2 }}
  {{- include "rolecall.matching" (list "[UPDATE]" "[nodes]") | nindent 2 }}
  variables:
    {{- include "rolecall.ownNode" . | nindent 4 }}
    {{- include "rolecall.changedKeys" "labels" | nindent 4 }}
    {{- include "rolecall.changedKeys" "annotations" | nindent 4 }}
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
        + variables.oldTaints.filter(t, t.key != {{ toJson $bounds.gate }} && !(t in variables.newTaints))
    - name: controlPlaneRoles
      expression: '["{{ (include "rolecall.builtIn" . | fromJson).controlPlaneRoles | join "\", \"" }}"]'
    - name: controlPlaneKeys
      expression: variables.controlPlaneRoles.map(role, "node-role.kubernetes.io/" + role)
    - name: isControlPlaneNode
      expression: >-
        oldObject.metadata.name.matches({{ include "rolecall.pattern" $bounds.controlPlaneNodes }})
        || variables.oldLabels[?"kubernetes.io/role"].orValue("").lowerAscii() in variables.controlPlaneRoles
        || variables.oldLabels.exists(k, k.lowerAscii() in variables.controlPlaneKeys)
  validations:
    - message: the agent may change only the Node that its pod runs on
      reason: Forbidden
      expression: variables.ownNode == oldObject.metadata.name{{ include "rolecall.orController" . }}
    - message: the agent may change only the labels in permit.labels
      reason: Forbidden
      expression: >-
        variables.changedLabels.all(k, k.matches({{ include "rolecall.pattern" $bounds.labels }})
        || k in ["rolecall.io/waiting", "rolecall.io/disrupted"]
        || (!(k in variables.newLabels) && k in variables.oldOwned))
    - message: the agent may change only the taints in permit.taints and permit.effects, and may not add the gate
      reason: Forbidden
      expression: >-
        variables.changedTaints.all(t, (t.key != {{ toJson $bounds.gate }}
        && t.key.matches({{ include "rolecall.pattern" $bounds.taints }})
        && t.effect in {{ toJson $bounds.effects }})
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
        && k.matches({{ include "rolecall.pattern" $bounds.annotations }}))
    - message: the agent may put on the owned list only the labels in permit.labels
      reason: Forbidden
      expression: >-
        variables.adoptedLabels.all(k, k.matches({{ include "rolecall.pattern" $bounds.labels }}))
    - message: the agent may put on the owned list only the taints in permit.taints and permit.effects
      reason: Forbidden
      expression: >-
        variables.adoptedTaints.all(t, t[0] != {{ toJson $bounds.gate }}
        && t[0].matches({{ include "rolecall.pattern" $bounds.taints }})
        && t[1] in {{ toJson $bounds.effects }})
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
        || k.matches({{ include "rolecall.pattern" $bounds.annotations }})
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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-events
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  {{- include "rolecall.policyScope" . | nindent 2 }}
  {{- include "rolecall.matching" (list "[CREATE]" "[events]") | nindent 2 }}
  variables:
    {{- include "rolecall.ownNode" . | nindent 4 }}
  validations:
    - message: the agent may send Events only about the Node that its pod runs on
      reason: Forbidden
      expression: >-
        request.namespace == "default" && object.involvedObject.?kind.orValue("") == "Node"
        && (variables.ownNode != "" && object.involvedObject.?name.orValue("") == variables.ownNode{{ include "rolecall.orController" . }})
---
# The agent restores what its annotations say, so a kubelet that could write them could have it set any permitted key.
# Others hold the approvals and the pauses, and the two labels decide what is held.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-kubelets
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConditions:
    - name: from-a-kubelet
      expression: '"system:nodes" in request.userInfo.?groups.orValue([])'
  {{- include "rolecall.matching" (list "[CREATE, UPDATE]" "[nodes, nodes/status]") | nindent 2 }}
  variables:
    - name: before
      expression: 'oldObject == null ? {} : oldObject.metadata.?annotations.orValue({})'
    - name: after
      expression: object.metadata.?annotations.orValue({})
    # A heartbeat changes no annotation, so it passes on this one cheap comparison, however many the Node has.
    - name: untouched
      expression: variables.before == variables.after
    {{- range list "before" "after" }}
    - name: bytes{{ title . }}
      expression: >-
        variables.{{ . }}.map(k, k.startsWith("rolecall.io/") ? 0 : size(k) + size(bytes(variables.{{ . }}[k]))).sum()
    {{- end }}
  validations:
    - message: a kubelet may not add or change the annotations under rolecall.io/
      reason: Forbidden
      expression: >-
        variables.untouched || variables.after.all(k, !k.startsWith("rolecall.io/")
        || (k in variables.before && variables.before[k] == variables.after[k]))
    - message: a kubelet may not remove the annotations under rolecall.io/
      reason: Forbidden
      expression: variables.untouched || variables.before.all(k, !k.startsWith("rolecall.io/") || k in variables.after)
    {{- range list "rolecall.io/waiting" "rolecall.io/disrupted" }}
    - message: a kubelet may not set, change or remove the label {{ . }}
      reason: Forbidden
      expression: >-
        object.metadata.?labels[?{{ quote . }}]
        == (oldObject == null ? optional.none() : oldObject.metadata.?labels[?{{ quote . }}])
    {{- end }}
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
{{- range list $name (printf "%s-events" $name) (printf "%s-kubelets" $name) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ . }}
  labels: {{- include "rolecall.labels" $ | nindent 4 }}
spec:
  policyName: {{ . }}
  validationActions: [Deny]
{{- end }}
{{- end }}
