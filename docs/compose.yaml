# A graph server for Crosswire, reachable from this machine only. See team.md.
#
#   docker compose -f docs/compose.yaml up -d falkordb     (or neo4j)
#   docker compose -f docs/compose.yaml --profile "*" down     (with --volumes, the graph goes too)
#
# Both take their password from CROSSWIRE_TEAM_PASSWORD, as Crosswire does, and have none without it.
name: crosswire

services:
  falkordb:
    profiles: [falkordb]
    image: falkordb/falkordb-server:latest
    restart: unless-stopped
    ports: ["127.0.0.1:6379:6379"]
    environment:
      REDIS_ARGS: "${CROSSWIRE_TEAM_PASSWORD:+--requirepass ${CROSSWIRE_TEAM_PASSWORD}}"
      # Five minutes and 2 GB for any one query.
      FALKORDB_ARGS: TIMEOUT_MAX 300000 QUERY_MEM_CAPACITY 2147483648
    volumes: ["falkordb:/var/lib/falkordb/data"]

  neo4j:
    profiles: [neo4j]
    image: neo4j:5.26
    restart: unless-stopped
    ports: ["127.0.0.1:7687:7687"]
    environment:
      # neo4j/PASSWORD, or none. Neo4j wants 8 characters or more.
      NEO4J_AUTH: "${CROSSWIRE_TEAM_PASSWORD:+neo4j/}${CROSSWIRE_TEAM_PASSWORD:-none}"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
    volumes: ["neo4j:/data"]

volumes:
  falkordb:
  neo4j:
