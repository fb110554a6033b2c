#!/bin/sh
# Stands in for the official PostgreSQL image's docker-entrypoint.sh, as its manual describes it.
set -eu
shift
if [ ! -s "$PGDATA/PG_VERSION" ]; then
    mkdir -p "$PGDATA"
    initdb --no-sync --username=postgres --pwfile="$POSTGRES_PASSWORD_FILE" "$POSTGRES_INITDB_ARGS"
    pg_ctl --options="$* -c listen_addresses=''" --wait start
    for script in /docker-entrypoint-initdb.d/*.sql; do
        psql -v ON_ERROR_STOP=1 --username=postgres --no-password --file="$script"
    done
    pg_ctl --mode=fast --wait stop
fi
exec postgres "$@" -c "listen_addresses=*"
