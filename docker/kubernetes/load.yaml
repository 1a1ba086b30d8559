# Eight generators against the server in TARGET. Each prints its report as one line of JSON.
apiVersion: batch/v1
kind: Job
metadata:
  name: spate-load
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  backoffLimitPerIndex: 0 # one that fails is not run again, and does not stop the others
  activeDeadlineSeconds: 600
  template:
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        - name: load
          image: spate
          env:
            - name: TARGET
              valueFrom:
                configMapKeyRef: {name: spate-load, key: target}
          command: [sh, -c]
          args: # the first one brings the players
            - >-
              exec spate load "$TARGET" --players $((JOB_COMPLETION_INDEX == 0 ? 4 : 0))
              --spectators 1000 --seconds 60 --quiet --json
          resources:
            requests: {cpu: "1", memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
