# Laid over docker-compose.yml, this leaves out its Temporal.
x-unused: &unused
  profiles: [own-temporal]

services:
  temporal-schema: *unused
  temporal: *unused
  temporal-namespace: *unused
  temporal-ui: *unused
  migrate:
    environment:
      TEMPORAL_ADDRESS: ${TEMPORAL_ADDRESS:?Set it in .env to the namespace's endpoint}
    depends_on:
      temporal-namespace: !reset null
  api:
    environment:
      TEMPORAL_UI_URL: ${TEMPORAL_UI_URL:-https://cloud.temporal.io}
