#!/bin/sh
# Makes the namespace if it is missing, and ends when it can be used. A server opens its port before it is ready.
for _ in $(seq 60); do
  temporal workflow count && exit 0
  temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 72h
  sleep 2
done
echo "The namespace $TEMPORAL_NAMESPACE could not be made. See \`docker compose logs temporal\`." >&2
exit 1
