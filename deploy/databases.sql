-- Runs once, on an empty volume. Neither role is a superuser, and neither can enter the other's databases.
\getenv bridgeflow_password BRIDGEFLOW_DB_PASSWORD
\getenv temporal_password TEMPORAL_DB_PASSWORD

create role bridgeflow login password :'bridgeflow_password';
create database bridgeflow owner bridgeflow;

create role temporal login password :'temporal_password';
create database temporal owner temporal;
create database temporal_visibility owner temporal;

revoke all on database bridgeflow, temporal, temporal_visibility from public;
