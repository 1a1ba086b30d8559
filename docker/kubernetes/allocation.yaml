# Asks for a place for one room: on a server that is in use if there is one, so that others can go.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - matchLabels: {agones.dev/fleet: spate}
      gameServerState: Allocated
      counters:
        rooms: {minAvailable: 1}
    - matchLabels: {agones.dev/fleet: spate}
      gameServerState: Ready
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
