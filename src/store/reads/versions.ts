import type { Unit } from "../../model/stream.js";
import type { Sql } from "../database.js";

export interface StreamVersion {
  id: number;
  bridge: string;
  chain: string;
  unit: Unit;
  version: string;
  pastVersion: string;
}

/** Changes whenever any stream's rows do, a stream is added, or a token is overridden. */
export async function dataVersion(sql: Sql): Promise<string> {
  const [{ version }] = await sql<[{ version: string }]>`
    select concat(count(*), '.', sum(version), '.', count(*) filter (where unit = 'second'), '.',
      (select sum(revision) from bridges.tokens where revision > 0)) as version
    from bridges.streams`;
  return version;
}

export const streamVersions = (sql: Sql): Promise<StreamVersion[]> =>
  sql<StreamVersion[]>`select id, bridge, chain, unit, version, past_version from bridges.streams order by id`;
