apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: spate
spec:
  fleetName: spate
  policy:
    type: Counter
    counter: {key: rooms, bufferSize: 16, minCapacity: 16, maxCapacity: 1024}
