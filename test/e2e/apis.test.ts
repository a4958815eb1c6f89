import { expect, test } from "@jest/globals";
import { DAY, dayOf, HOUR, isoOf, now } from "../../src/model/time.js";
import { glacierApi, icmMessage, relayApi, relayRequest, serveApi, settingsFor } from "../apis/doubles.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";
import { eventually } from "../support/waiting.js";

test("a week of Glacier that is killed on its fourth day goes on from there, and a missing key is said once", () =>
  withProduct("The test of protocol APIs", async (product, defer) => {
    const end = dayOf(now()) - 2 * DAY;
    const start = end - 7 * DAY;
    // Twelve messages a day, four to a page, and one page before the week.
    const messages = Array.from({ length: 88 }, (_, i) => icmMessage(i, end - HOUR - i * 2 * HOUR));
    const [glacier, relay, servers] = await Promise.all([
      serveApi(glacierApi(messages, 4)),
      serveApi(relayApi([relayRequest(1, now() - 200)])),
      temporaryServers(),
    ]);
    defer(() => servers.discard(product.folder));
    product.settings = {
      ...servers.environment,
      ...settingsFor("GLACIER", glacier.url),
      ...settingsFor("RELAY", relay.url),
    };
    await product.run("migrate");

    const HANGING = 11;
    glacier.mischief = () => glacier.calls.length >= HANGING;
    const killed = product.start("worker");
    const backfill = product.start("backfill", "teleporter", "--chain", "dfk", "--from", start, "--to", end);
    await eventually(() => expect(glacier.calls.length).toBeGreaterThanOrEqual(HANGING));
    await killed.stop("SIGKILL");
    const before = glacier.calls.length;
    glacier.mischief = () => false;
    const worker = product.start("worker");
    const api = product.start("serve");

    await product.run("follow", "relay", "mayan", "--chain", "base", "--from", "10m");
    await product.run("follow", "mayan", "--chain", "bsc");
    await eventually(async () => {
      const status = await product.run("status", "mayan");
      expect([status.match(/ failing /g)?.length, status.match(/Set MAYAN_API_KEY/g)?.length]).toEqual([2, 1]);
    });
    expect(worker.output.match(/"kind":"key-missing"/g)).toHaveLength(1);

    expect(await backfill.exited).toBe(0);
    expect(backfill.output).toContain(`times ${isoOf(start)} to ${isoOf(end)} are stored and priced; 84 transfers`);
    const tokens = glacier.calls.map(({ query }) => query.pageToken);
    expect(tokens.slice(before)).toEqual(Array.from({ length: 12 }, (_, i) => messages[39 + 4 * i].messageId));
    expect(await product.run("status", "teleporter")).toContain(isoOf(end - 1));

    const url = await api.printed(/(http:\/\/127\.0\.0\.1:\d+)/);
    const { data } = await (await fetch(`${url}/v1/messages`)).json();
    expect(data).toMatchObject(Array(7).fill({ source: "dfk", destination: "beam", messages: 12 }));

    await eventually(async () =>
      expect(await product.run("status", "relay")).toMatch(/base +following +\S+Z .* 0 +1 /),
    );
    const tried = await product.run("try", "relay", "--chain", "solana", "--from", start, "--to", start + 60);
    expect(tried).toContain(`in times ${isoOf(start)} to ${isoOf(start + 60)}`);
    const refused = product.start("follow", "relay", "--chain", "base", "--from-block", 1);
    expect([await refused.exited, refused.output]).toEqual([1, expect.stringContaining("has no blocks")]);
  }));
