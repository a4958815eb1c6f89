#!/bin/sh
# Brings Temporal's two databases to this image's version. On databases that are there already, it changes nothing.
set -eu

upgrade() {
  temporal-sql-tool --db "$1" setup-schema -v 0.0
  temporal-sql-tool --db "$1" update-schema -d "/etc/temporal/schema/postgresql/v12/$2/versioned"
}

upgrade temporal temporal
upgrade temporal_visibility visibility
