-- Analysts may enter the schema, and everyone may call a new function. Their role and its grants are made by
-- `migrate` on every run, since a role belongs to the server and not to this database.
revoke execute on function bridges.sequence_outbox from public;
