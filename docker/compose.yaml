# The server:        docker compose -f docker/compose.yaml up --build
# With a load test:  docker compose -f docker/compose.yaml --profile bots up --build
name: drover

services:
  server:
    image: drover
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      DROVER_SCENARIO: ${DROVER_SCENARIO:-chase}
      # One state file for each built-in scenario. For a scenario's file, set DROVER_STATE too.
      DROVER_STATE: ${DROVER_STATE:-/var/lib/drover/${DROVER_SCENARIO:-chase}.db}
    volumes:
      - state:/var/lib/drover
    # Remove "127.0.0.1:" to let other machines in.
    ports:
      - 127.0.0.1:7777:7777/tcp
      - 127.0.0.1:7777:7777/udp
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  bots:
    profiles: [bots]
    image: drover
    pull_policy: never
    entrypoint: [drover-bots]
    command: [--bots, "${BOTS:-100}", --duration, "${DURATION:-60}"]
    network_mode: service:server
    depends_on:
      server:
        condition: service_healthy
    healthcheck:
      disable: true
    read_only: true
    cap_drop: [ALL]

volumes:
  state:
