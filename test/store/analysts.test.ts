import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "@jest/globals";
import { admitAnalysts } from "../../src/store/analysts.js";
import { connect } from "../../src/store/database.js";
import { migrate } from "../../src/store/migrate.js";
import { emptyDatabase, freshDatabase } from "../support/database.js";

const DOCUMENTED = [...readFileSync("docs/sql.md", "utf8").matchAll(/^\| `(\w+)` /gm)].map(([, view]) => view).sort();

const opened = [];
afterAll(() => Promise.all(opened.map((sql) => sql.end({ timeout: 1 }))));

/** A new login, and a way to open any database with it. */
async function login(admin, options = "") {
  const [name, password] = [`user_${randomBytes(6).toString("hex")}`, randomBytes(12).toString("hex")];
  await admin.unsafe(`create role ${name} login password '${password}' ${options}`);
  const open = (url) => {
    opened.push(connect(Object.assign(new URL(url), { username: name, password }).href, { connections: 1 }));
    return opened.at(-1);
  };
  return { name, open };
}

/** Each relation on which the role has any right, with whether it may do more than read it. */
const rightsOf = async (sql, role) => [
  ...(await sql`
    select relname, has_table_privilege(${role}, oid, 'insert, update, delete, truncate, references, trigger') as writes
    from pg_class where relnamespace = 'bridges'::regnamespace and relkind in ('r', 'p', 'v', 'm')
      and has_table_privilege(${role}, oid, 'select, insert, update, delete, truncate, references, trigger')
    order by relname`),
];
const READ_ONLY = DOCUMENTED.map((relname) => ({ relname, writes: false }));

test("an analyst reads the documented views and nothing else, and the role itself cannot log in", async () => {
  const { sql, url } = await freshDatabase();
  const { role } = await admitAnalysts(sql);
  expect(await rightsOf(sql, role)).toEqual(READ_ONLY);
  expect(
    await sql`select from pg_authid where rolname = ${role} and not rolcanlogin and rolpassword is null`,
  ).toHaveLength(1);

  const analyst = (await login(sql, `in role ${role}`)).open(url);
  for (const view of DOCUMENTED) expect(await analyst`table bridges.${analyst(view)}`).toHaveLength(0);
  for (const statement of ["table bridges.subscriptions", "table bridges.outbox", "select bridges.sequence_outbox(1)"])
    await expect(analyst.unsafe(statement)).rejects.toThrow("permission denied");
  await expect(analyst`create table bridges.mine ()`).rejects.toThrow("permission denied");
});

test("later migrations open no new table, even where new ones are public, and a view that is made anew stays open", async () => {
  const { sql } = await freshDatabase();
  const { role } = await admitAnalysts(sql);
  await sql`
    alter default privileges grant select on tables to public;
    create table bridges.keys (secret text);
    alter default privileges revoke select on tables from public;
    drop view bridges.volumes;
    create view bridges.volumes as select 1 as day`.simple();
  await admitAnalysts(sql);
  expect(await rightsOf(sql, role)).toEqual(READ_ONLY);
});

test("one installation's analysts cannot read another's data, nor that of a copy once it is migrated", async () => {
  const [first, second] = await Promise.all([freshDatabase(), freshDatabase()]);
  const [{ role }] = await Promise.all([admitAnalysts(first.sql), admitAnalysts(second.sql)]);
  const analyst = await login(first.sql, `in role ${role}`);
  await expect(analyst.open(second.url)`table bridges.transfers`).rejects.toThrow("permission denied");

  await first.sql.end();
  const name = new URL(first.url).pathname.slice(1);
  await second.sql.unsafe(`create database ${name}_copy template ${name}`);
  const [original, copy] = [first.url, `${first.url}_copy`].map((url) => connect(url));
  opened.push(original, copy);
  expect(await admitAnalysts(original)).toMatchObject({ obstacle: expect.stringContaining("another database") });
  expect(await analyst.open(first.url)`table bridges.transfers`).toHaveLength(0);

  expect(await admitAnalysts(copy)).toEqual({ role: `${role}_copy` });
  await expect(analyst.open(`${first.url}_copy`)`table bridges.transfers`).rejects.toThrow("permission denied");
  expect(await admitAnalysts(original)).toEqual({ role });
});

test("a user who may not create roles migrates, and is told what an administrator must run", async () => {
  const { sql: admin, url } = await emptyDatabase();
  const owner = await login(admin);
  await admin.unsafe(`alter database ${new URL(url).pathname.slice(1)} owner to ${owner.name}`);
  const sql = owner.open(url);
  await migrate(sql);
  const { role, obstacle } = await admitAnalysts(sql);

  await admin.unsafe(/`(.+)`/.exec(obstacle)[1]);
  expect(await admitAnalysts(sql)).toEqual({ role });
  expect(await rightsOf(admin, role)).toEqual(READ_ONLY);
});
