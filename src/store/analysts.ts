import postgres from "postgres";
import type { Database, Sql } from "./database.js";
import { lockMigrations } from "./migrate.js";

/** All that analysts may read: the views of docs/sql.md, and the demo's label. */
const VIEWS = ["transfers", "volumes", "coverage", "quarantined", "this_data_is_generated"];
const PREFIX = "bridgeflow_analyst_";
const INSUFFICIENT_PRIVILEGE = "42501";

interface Analysts {
  role: string;
  /** Why the role cannot read, and what to do about it. */
  obstacle?: string;
}

/** Roles belong to the whole server, so each database has one of its own. */
async function ownRole(sql: Sql) {
  const [found] = await sql<[{ role: string; quoted: string; exists: boolean; isShared: boolean }]>`
    select role, quote_ident(role) as quoted, r.oid is not null as exists, exists (
      select from pg_shdepend
      where refclassid = 'pg_authid'::regclass and refobjid = r.oid
        and dbid not in (0, (select oid from pg_database where datname = current_database()))
    ) as is_shared
    from cast(${PREFIX} || current_database() as name) role left join pg_roles r on rolname = role`;
  return found;
}

/** A copy of a database carries the grants to the original's analysts, and default privileges may open new tables to all. */
async function closeSchema(sql: Sql, role: string): Promise<void> {
  const statements = await sql<{ text: string }[]>`
    select format('revoke all on %s from %s', c.oid::regclass, coalesce(quote_ident(rolname), 'public')) as text
    from pg_class c, aclexplode(relacl) acl left join pg_roles r on r.oid = acl.grantee
    where relnamespace = 'bridges'::regnamespace and (starts_with(rolname, ${PREFIX}) or acl.grantee = 0)
      and not (relname = any(${VIEWS}::text[]) and coalesce(rolname, ${role}) = ${role})
    union
    select format('revoke all on schema bridges from %I', rolname)
    from pg_namespace, aclexplode(nspacl) acl join pg_roles r on r.oid = acl.grantee
    where nspname = 'bridges' and starts_with(rolname, ${PREFIX}) and rolname <> ${role}`;
  for (const { text } of statements) await sql.unsafe(text);
}

/** Lets the analysts' role read the documented views and nothing else. Where the role cannot be had, it says why. */
export function admitAnalysts(database: Database): Promise<Analysts> {
  return database.begin(async (sql) => {
    await lockMigrations(sql);
    const { role, quoted, exists, isShared } = await ownRole(sql);
    await closeSchema(sql, role);
    if (isShared) {
      const obstacle = `${quoted} has rights in another database, so it was given none here. Migrate that database, or rename the role, and migrate again.`;
      return { role, obstacle };
    }
    try {
      if (!exists) await sql.savepoint((sql) => sql.unsafe(`create role ${quoted}`));
    } catch (error) {
      if (!(error instanceof postgres.PostgresError) || error.code !== INSUFFICIENT_PRIVILEGE) throw error;
      const obstacle = `this user may not create roles. Have an administrator run \`create role ${quoted}\`, and migrate again.`;
      return { role, obstacle };
    }
    const [{ views }] = await sql<[{ views: string }]>`
      select string_agg('bridges.' || viewname, ', ') as views from pg_views
      where schemaname = 'bridges' and viewname = any(${VIEWS}::text[])`;
    await sql.unsafe(`grant usage on schema bridges to ${quoted}; grant select on ${views} to ${quoted}`);
    return { role };
  });
}

/** Only for a server that bridgeflow started itself. Elsewhere the operator gives out logins. */
export async function letLogIn(sql: Sql, role: string, password: string): Promise<void> {
  const [{ text }] = await sql<[{ text: string }]>`
    select format('alter role %I login password %L', ${role}::text, ${password}::text) as text`;
  await sql.unsafe(text);
}

export const spellAnalysts = ({ role, obstacle }: Analysts): string =>
  obstacle
    ? `The analysts' role was not set up: ${obstacle}`
    : `Members of the role ${role} can read the analysts' views.`;
