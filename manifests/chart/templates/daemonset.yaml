apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rolecall
  namespace: {{ include "rolecall.namespace" . }}
  labels: {{- include "rolecall.labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "rolecall.selector" . | nindent 6 }}
  minReadySeconds: {{ .Values.minReadySeconds }}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: {{ .Values.maxUnavailable }}
  template:
    metadata:
      labels:
        {{- include "rolecall.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        {{- merge (dict "rolecall.io/rules" (printf "%s\n" (include "rolecall.rules" .))) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: rolecall
      priorityClassName: {{ .Values.priorityClassName | quote }}
      terminationGracePeriodSeconds: 5
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      {{- include "rolecall.pod" . | nindent 6 }}
          # No port is declared. On the host's network that would reserve it, and a clash would keep the pod off the node.
          args:
            - run
            - --listen=:{{ .Values.port }}
            - --log-format={{ .Values.logFormat }}
            {{- if .Values.dryRun }}
            - --dry-run
            {{- end }}
            {{- if not .Values.admissionPolicy.enabled }}
            - --no-policy-check
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
            - name: ROLECALL_CONFIG
              value: /etc/rolecall/rolecall.yaml
            # This stands for --instance. An image that is rolled back ignores a variable, but would refuse a flag.
            - name: ROLECALL_INSTANCE
              value: {{ include "rolecall.namespace" . | quote }}
            {{- with .Values.apiServer }}
            {{- $address := . | trimPrefix "https://" | trimSuffix "/" }}
            {{- $port := regexFind ":[0-9]+$" $address }}
            - name: KUBERNETES_SERVICE_HOST
              value: {{ trimSuffix $port $address | trimAll "[]" | quote }}
            - name: KUBERNETES_SERVICE_PORT
              value: {{ trimPrefix ":" $port | default "443" | quote }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          readinessProbe:
            httpGet:
              path: /readyz
              port: {{ .Values.port }}
            periodSeconds: 10
            timeoutSeconds: 5
          {{- if .Values.livenessProbe.enabled }}
          livenessProbe:
            httpGet:
              path: /healthz
              port: {{ .Values.port }}
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 6
          {{- end }}
