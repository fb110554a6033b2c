#!/bin/sh
set -eu
# PostgreSQL refuses a key that is not its own user's alone, and a mounted secret never is.
install -m 600 /run/secrets/postgres.key /tmp/postgres.key
# The role takes the secret's password at each start, so that a new one locks nobody out.
if [ -s "$PGDATA/PG_VERSION" ]; then
    chmod 700 "$PGDATA"
    echo "ALTER ROLE stormplan PASSWORD '$(cat /run/secrets/postgres-password)'" |
        postgres --single -c log_min_error_statement=panic postgres >/dev/null
fi
exec docker-entrypoint.sh postgres \
    -c hba_file=/etc/stormplan/pg_hba.conf \
    -c ssl=on -c ssl_cert_file=/run/secrets/postgres.crt -c ssl_key_file=/tmp/postgres.key \
    -c shared_buffers=512MB
