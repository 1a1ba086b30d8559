apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: spate
spec:
  replicas: 1
  scheduling: Packed
  template:
    spec:
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7447, protocol: TCP}
      health: {initialDelaySeconds: 10, periodSeconds: 5, failureThreshold: 3}
      counters:
        rooms: {count: 0, capacity: 16} # what one server is given; find yours with `spate load`
        players: {count: 0, capacity: 512}
      template:
        spec:
          terminationGracePeriodSeconds: 620 # more than the drain time
          enableServiceLinks: false # they would set variables that start with SPATE_
          volumes: [{name: data, emptyDir: {}}] # each server remembers only while it lasts
          containers:
            - name: spate
              image: spate
              args: [serve, --log-format, json, --drain-time, "600"]
              volumeMounts: [{name: data, mountPath: /replays}]
              resources:
                requests: {cpu: "2", memory: 512Mi}
                limits: {memory: 2Gi} # a limit on CPU would stall ticks
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
