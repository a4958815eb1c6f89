import { createSocket } from "node:dgram";
import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { describe, expect, test } from "@jest/globals";
import { checkHost, mayReach } from "../../src/delivery/webhooks/guard.js";
import { newSecret, Sender } from "../../src/delivery/webhooks/sender.js";
import { readSettings } from "../../src/runtime/settings.js";
import { afterTest, startEndpoint } from "./support.js";

describe("the address check, which connects to nothing,", () => {
  const verdicts = (address: string) => [mayReach(address, false), mayReach(address, true)];

  test.each(["93.184.215.14", "172.32.0.1", "2606:4700::1111", "::ffff:93.184.215.14"])("passes %s", (address) => {
    expect(verdicts(address)).toEqual([true, true]);
  });

  test.each([
    "127.0.0.1",
    "127.9.9.9",
    "10.0.0.1",
    "172.16.0.1",
    "192.168.1.1",
    "100.64.0.1",
    "::1",
    "fd00::1",
    "::ffff:10.0.0.1",
  ])("passes %s only if private addresses are allowed", (address) => expect(verdicts(address)).toEqual([false, true]));

  test.each([
    "169.254.1.1",
    "fe80::1",
    "::ffff:169.254.1.1",
    "0.0.0.0",
    "::",
    "224.0.0.1",
    "255.255.255.255",
    "64:ff9b::a00:1",
    "2002:a00:1::",
    "::a00:1",
  ])("never passes %s", (address) => expect(verdicts(address)).toEqual([false, false]));

  test.each(["2130706433", "0x7f.1", "127.1", "[::ffff:7f00:1]", "LOCALHOST.", "a.localhost"])(
    "sees loopback in %s",
    (host) => {
      expect(() => checkHost(new URL(`http://${host}/`).hostname, false)).toThrow("not public");
    },
  );
});

/** A name server on loopback, which gives 127.0.0.1 for every name. */
async function loopbackResolver(): Promise<Resolver> {
  const server = createSocket("udp4").on("message", (query, { port, address }) => {
    const question = query.subarray(12, query.indexOf(0, 12) + 5);
    const isA = question.readUInt16BE(question.length - 4) === 1;
    const header = Buffer.from(`${query.toString("hex", 0, 2)}81800001000${Number(isA)}00000000`, "hex");
    const answer = Buffer.from(isA ? "c00c000100010000000000047f000001" : "", "hex");
    server.send(Buffer.concat([header, question, answer]), port, address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  afterTest(() => server.close());
  const resolver = new Resolver();
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  return resolver;
}

test.each(["127.0.0.1", "hooks.test"])("by default no connection is made to a loopback server at %s", async (host) => {
  const endpoint = await startEndpoint();
  const sender = new Sender(readSettings({}), await loopbackResolver());
  afterTest(() => sender.close());
  const target = {
    url: `http://${host}:${endpoint.port}/`,
    secret: newSecret(),
    oldSecret: null,
    oldSecretUntil: null,
  };
  const attempt = await sender.send(target, { eventId: "1", type: "webhook.test", timestamp: "", data: {} });
  expect(attempt).toMatchObject({ status: null, error: expect.stringContaining("not public") });
  expect(endpoint.connections).toBe(0);
});
