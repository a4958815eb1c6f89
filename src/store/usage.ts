import { recordset, type Sql } from "./database.js";

export interface Usage {
  chain: string;
  bridge: string;
  method: string;
  calls: number;
  errors: number;
}

export async function addUsage(sql: Sql, usage: readonly Usage[]): Promise<void> {
  await sql`
    insert into bridges.rpc_usage as u (day, chain, bridge, method, calls, errors)
    select date_trunc('day', now()), *
    from ${recordset(sql, usage)} as n(chain text, bridge text, method text, calls int, errors int)
    order by chain, bridge, method
    on conflict (day, chain, bridge, method) do update set calls = u.calls + excluded.calls, errors = u.errors + excluded.errors`;
}
