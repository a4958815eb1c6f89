import type { Sql } from "../database.js";

/** Also clears away those that have expired. */
export async function addNonce(sql: Sql, nonce: string, seconds: number): Promise<void> {
  await sql`
    with expired as (
      delete from bridges.nonces
      where nonce in (select nonce from bridges.nonces where expires_at < now() for update skip locked)
    )
    insert into bridges.nonces values (${nonce}, now() + make_interval(secs => ${seconds}))`;
}

/** True once for each nonce, whichever process asks. */
export async function spendNonce(sql: Sql, nonce: string): Promise<boolean> {
  return (await sql`delete from bridges.nonces where nonce = ${nonce} and expires_at >= now()`).count > 0;
}
