import type { Filter } from "../../model/events.js";
import { type Database, jsonb, type Sql } from "../database.js";

/** An event that a subscription wants and has not accepted. Times are in milliseconds. */
export interface Owed {
  seq: number;
  retry?: { failures: number; since: number; dueAt: number };
}

/** Of the events up to `cursor`, a subscription has had all that it wants but `owed`. */
export interface Place {
  cursor: number;
  /** Oldest first. */
  owed: Owed[];
  /** The endpoint asked to be left alone until then. */
  quietUntil?: number;
}

/** A wallet's address, or null for the operator. */
export type Owner = string | null;

export interface Subscription {
  id: string;
  owner: Owner;
  url: string;
  description: string | null;
  filter: Filter;
  secret: string;
  /** Also signs, for a while after a rotation. */
  oldSecret: string | null;
  oldSecretUntil: Date | null;
  createdAt: Date;
  disabledAt: Date | null;
  /** Why bridgeflow disabled it. Null if its owner did. */
  failure: string | null;
  place: Place;
  revision: number;
}

/** The operator sees all. */
const visibleTo = (sql: Sql, owner: Owner) => (owner === null ? sql`true` : sql`owner = ${owner}`);

export const subscriptionsOf = (sql: Sql, owner: Owner): Promise<Subscription[]> =>
  sql<Subscription[]>`select * from bridges.subscriptions where ${visibleTo(sql, owner)} order by created_at, id`;

export async function findSubscription(sql: Sql, id: string, owner: Owner = null): Promise<Subscription | undefined> {
  return (
    await sql<Subscription[]>`select * from bridges.subscriptions where id = ${id} and ${visibleTo(sql, owner)}`
  )[0];
}

/** `admit` is told how many the owner has, and how many all wallets have. It may throw. */
export function addSubscription(
  database: Database,
  added: Pick<Subscription, "id" | "owner" | "url" | "description" | "filter" | "secret" | "place">,
  admit: (counts: { own: number; ofWallets: number }) => void,
): Promise<Subscription> {
  const { id, owner, url, description, filter, secret, place } = added;
  return database.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(hashtext('bridgeflow subscriptions'))`;
    const [counts] = await sql<[{ own: number; ofWallets: number }]>`
      select count(*) filter (where owner = ${owner})::int as own, count(owner)::int as of_wallets from bridges.subscriptions`;
    admit(counts);
    const [row] = await sql<[Subscription]>`
      insert into bridges.subscriptions (id, owner, url, description, filter, secret, place)
      values (${id}, ${owner}, ${url}, ${description}, ${jsonb(sql, filter)}, ${secret}, ${jsonb(sql, place)})
      returning *`;
    return row;
  });
}

/** Applies what `change` makes of the subscription as it is under its lock. */
export function changeSubscription(
  database: Database,
  id: string,
  owner: Owner,
  change: (present: Subscription) => Partial<Subscription>,
): Promise<Subscription | undefined> {
  return database.begin(async (sql) => {
    const [present] = await sql<Subscription[]>`
      select * from bridges.subscriptions where id = ${id} and ${visibleTo(sql, owner)} for update`;
    if (!present) return undefined;
    const next = { ...present, ...change(present) };
    const [row] = await sql<[Subscription]>`
      update bridges.subscriptions set url = ${next.url}, description = ${next.description},
        filter = ${jsonb(sql, next.filter)}, place = ${jsonb(sql, next.place)},
        secret = ${next.secret}, old_secret = ${next.oldSecret}, old_secret_until = ${next.oldSecretUntil},
        disabled_at = ${next.disabledAt}, failure = ${next.failure}, revision = revision + 1, walked_at = null
      where id = ${id} returning *`;
    return row;
  });
}

/** Its attempts are left to be pruned. */
export async function removeSubscription(sql: Sql, id: string, owner: Owner): Promise<boolean> {
  return (await sql`delete from bridges.subscriptions where id = ${id} and ${visibleTo(sql, owner)}`).count > 0;
}

/** Saves the place, and with a `failure` disables the subscription, unless its owner has changed it meanwhile. */
export async function savePlace(sql: Sql, { id, revision, place }: Subscription, failure?: string): Promise<boolean> {
  const { count } = await sql`
    update bridges.subscriptions set place = ${jsonb(sql, place)}, walked_at = now(),
      failure = ${failure ?? null}, disabled_at = case when ${failure !== undefined}::boolean then now() end
    where id = ${id} and revision = ${revision} and disabled_at is null`;
  return count > 0;
}

export async function subscriptionRevisions(sql: Sql): Promise<Map<string, number>> {
  const rows = await sql<{ id: string; revision: number }[]>`select id, revision from bridges.subscriptions`;
  return new Map(rows.map(({ id, revision }) => [id, revision]));
}

/** The enabled subscriptions whose workflow may not be running. */
export async function unattendedSubscriptions(sql: Sql): Promise<string[]> {
  const rows = await sql<{ id: string }[]>`
    select id from bridges.subscriptions
    where disabled_at is null and (walked_at is null or walked_at < now() - interval '45 seconds')`;
  return rows.map(({ id }) => id);
}

export const failedSubscriptions = (sql: Sql): Promise<{ id: string; owner: Owner; failure: string }[]> =>
  sql`select id, owner, failure from bridges.subscriptions where failure is not null`;
