# Finds a seat for one player: in a game that is under way if one has room, and otherwise on a fresh server.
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
