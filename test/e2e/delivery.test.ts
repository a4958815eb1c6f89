import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { Client, Connection } from "@temporalio/client";
import { Webhook } from "standardwebhooks";
import { generateWorld, serveWorld } from "../../src/local/generated/world.js";
import { connect } from "../../src/store/database.js";
import { soon, startEndpoint } from "../delivery/support.js";
import { withProduct } from "../support/product.js";
import { temporaryServers } from "../support/servers.js";

const KEY = "key-in-the-url-0123";

test("a webhook made by the CLI hears all that happens while the worker is away, no history, and leaks nothing", () =>
  withProduct("The delivery test", async (product, defer) => {
    const world = generateWorld({ seed: 3, journeysPerDay: 300, clock: () => 1_760_000_000 });
    const chain = world.ethereum;
    const [served, servers, endpoint] = await Promise.all([serveWorld(world), temporaryServers(), startEndpoint()]);
    const [sql, connection] = [connect(servers.postgres.url), Connection.lazy({ address: servers.temporal.address })];
    defer(() => Promise.all([sql.end(), connection.close(), served.close(), servers.discard(product.folder)]));
    product.settings = { ...servers.environment, ...served.environment, WEBHOOK_ALLOW_PRIVATE: "true" };
    await product.run("migrate");

    const worker = product.start("worker");
    const webhooks = async (...args: string[]) => JSON.parse(await product.run("webhooks", ...args, "--json"));
    const events = ["--events", "transfer.created", "--events", "transfer.finalized"];
    const { id, secret } = await webhooks("create", `${endpoint.url}/${KEY}`, ...events, "--bridge", "Celer");
    const head = chain.head;
    await product.run("follow", "celer", "--chain", "ethereum", "--from-block", head - 2000);
    await soon(async () => expect(await sql`select from bridges.coverage where to_block = ${head}`).toHaveLength(1));
    expect((await sql`select from bridges.transfers`).length).toBeGreaterThan(0);

    // So far behind that it catches up in chunks, as a backfill does.
    await worker.stop();
    chain.mine(6000);
    product.start("worker");
    const news = chain.truth(head + 1).filter(({ bridge }) => bridge === "celer");
    const expected = news.flatMap(({ amount, block }) => [
      `created ${amount}`,
      ...(block <= chain.finalized ? [`finalized ${amount}`] : []),
    ]);
    expect(news.length).toBeGreaterThan(0);
    await endpoint.gets(...expected);
    for (const { body, headers } of endpoint.requests) new Webhook(secret).verify(body, headers as never);

    const [attempts, listed, tested] = await Promise.all([
      product.run("webhooks", "attempts", id),
      product.run("webhooks", "list"),
      webhooks("test", id),
    ]);
    expect([attempts, listed, tested.status]).toEqual([
      expect.stringContaining("accepted"),
      expect.stringContaining("bridge=celer"),
      200,
    ]);

    await webhooks("delete", id);
    const workflow = new Client({ connection }).workflow.getHandle(`deliver/${id}`);
    await workflow.result();
    const history = JSON.stringify(await workflow.fetchHistory());
    const payloads = [...history.matchAll(/"data":"(.*?)"/g)].map(([, data]) => atob(data));
    expect(payloads).toContain(`"${id}"`);
    const logs = readdirSync(product.folder).filter((file) => file.endsWith("worker.log"));
    const seen = [
      history,
      ...payloads,
      attempts,
      listed,
      ...logs.map((file) => readFileSync(join(product.folder, file), "utf8")),
    ];
    expect(seen.filter((text) => text.includes(KEY) || text.includes(secret))).toEqual([]);
  }));
