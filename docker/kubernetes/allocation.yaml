# Reserves a seat: in a game that is under way if one has room, and otherwise on a fresh server. For a party, set both
# `minAvailable` and `amount` to its size.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: drover
      gameServerState: Allocated
      counters:
        players:
          minCount: 1 # an empty one is about to shut down
          minAvailable: 1
    - matchLabels:
        agones.dev/fleet: drover
      gameServerState: Ready
      counters:
        players:
          minAvailable: 1
  counters:
    players:
      action: Increment
      amount: 1
