-- The image runs this once, on an empty volume. The desk owns its database, and nothing else.
\set password `cat /run/secrets/postgres-password`
CREATE ROLE stormplan LOGIN PASSWORD :'password';
CREATE DATABASE stormplan OWNER stormplan;
