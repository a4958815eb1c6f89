import { expect, test } from "@jest/globals";
import { freshDatabase } from "../../../test/support/database.js";
import { loadStream } from "../../store/streams.js";
import { checkStart } from "./start.js";

test("a start is refused only if it is far past a head that a follower has just seen", async () => {
  const { sql } = await freshDatabase();
  await loadStream(sql, { bridge: "celer", chain: "base" });
  await sql`update bridges.streams set following = true, follow_from = 500, head = 500, polled_at = now()`;
  await expect(checkStart(sql, "base", 500_000)).rejects.toThrow("base is only at block 500.");
  await expect(checkStart(sql, "base", 600)).resolves.toBeUndefined();
  await expect(checkStart(sql, "ethereum", 500_000)).resolves.toBeUndefined();

  await sql`update bridges.streams set polled_at = now() - interval '1 day'`;
  await expect(checkStart(sql, "base", 500_000)).resolves.toBeUndefined();
});
