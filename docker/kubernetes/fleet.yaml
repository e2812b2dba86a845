# Warm servers for Agones to hand out. docs/operations.md says how to use it.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: drover
spec:
  replicas: 2
  template:
    spec:
      ports:
        # One port of the node, for the WebSocket and UDP alike.
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 100 # the server keeps this up to date, from DROVER_MAX_CLIENTS
      template:
        spec:
          containers:
            - name: drover
              image: drover # as you have pushed it to your registry
              imagePullPolicy: IfNotPresent
              env:
                - {name: DROVER_SCENARIO, value: chase}
                - {name: DROVER_MAX_CLIENTS, value: "100"}
                - {name: DROVER_LOG_FORMAT, value: json}
                - {name: DROVER_TOKEN_SECRET_FILE, value: /secrets/token-secret}
                - {name: DROVER_ADMIN_TOKEN_FILE, value: /secrets/admin-token}
              volumeMounts:
                - {name: secrets, mountPath: /secrets, readOnly: true}
              resources:
                requests: {cpu: "1", memory: 256Mi}
                limits: {cpu: "2", memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
          volumes:
            - name: secrets
              secret: {secretName: drover}
