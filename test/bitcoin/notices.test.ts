import { afterAll, describe, expect, test } from "@jest/globals";
import {
  at,
  coinsAt,
  defineBridge,
  deposit as depositRule,
  encodeCall,
  NATIVE,
  tokensIn,
} from "../../src/kit/index.js";
import { eventCodec } from "../../src/kit/abi.js";
import { setFollowing } from "../../src/store/control.js";
import { ensureStreams } from "../../src/store/streams.js";
import { address, word } from "../adapters/support.js";
import { startAnvil } from "../support/anvil.js";
import { deleteData, temporaryFolder } from "../support/servers.js";
import { eventually } from "../support/waiting.js";
import { install, NBTC } from "./installation.js";
import { deposit, extend, RECIPIENT, SCRIPT, START, transaction } from "./support.js";

async function following(stream, ...args) {
  const api = await install(...args);
  await ensureStreams(api.sql, [stream]);
  await setFollowing(api.sql, [stream], true);
  const announce = (body, headers?) => api.ask("/v1/notices", "POST", { chain: stream.chain, ...body }, headers);
  return {
    ...api,
    announce,
    /** As if its next turn at the chain had come. */
    async poll(txHash) {
      await api.sql`update bridges.notices set check_at = now() where check_at is not null`;
      return api.get(`/v1/notices/${stream.chain}/${txHash}`);
    },
  };
}

const raw = (tx) => ({ rawTx: tx.toHex() });

describe("a Bitcoin notice", () => {
  const shared = following(NBTC, { NOTICE_RATE: "2" });

  test("is pending, in no total and no list, and becomes the real transfer", async () => {
    const api = await following(NBTC);
    const [early, tx] = [deposit(5), deposit(70_000)];
    const chain = extend(500, [early], [tx], [], []);
    await api.push(chain[0]);
    await api.follow(500);
    const paths = ["/bridgevolume/bitcoin?id=9001", "/transactions/9001?starttimestamp=1", "/v1/transfers"];
    const figures = () => Promise.all([...paths.map(api.get), api.sql`select * from bridges.volumes`]);
    await eventually(async () => expect((await figures()).slice(1)).toMatchObject([[{}], { data: [{}] }, [{}]]));
    const before = await figures();
    expect(before[0].filter(({ depositTxs }) => depositTxs > 0)).toMatchObject([{ depositTxs: 1 }]);

    const announced = await api.announce(raw(tx));
    const expected = [{ bridge: "nbtc", direction: "deposit", amount: "70000", to: `0x${RECIPIENT}`, farChain: "sui" }];
    expect(announced).toMatchObject({ status: 202, body: { status: "pending", txHash: `0x${tx.getId()}`, expected } });
    expect(await api.announce({ rawTx: ` ${tx.toHex().toUpperCase()}\r\n` })).toEqual(announced);
    expect((await api.get(`/v1/notices?bridge=nBTC&address=0x${RECIPIENT.toUpperCase()}`)).data).toEqual([
      announced.body,
    ]);
    expect((await api.get("/v1/notices?address=0x01")).data).toEqual([]);
    expect(await api.rows()).toEqual(["5 confirming", "70000 pending"]);
    expect(await figures()).toEqual(before);

    await api.push(chain[1]);
    await api.follow();
    expect(await api.poll(tx.getId())).toMatchObject({
      status: "confirming",
      expected: [],
      transfers: [{ block: 501 }],
    });
    expect(await api.rows()).toEqual(["5 confirming", "70000 confirming"]);
    expect((await api.get("/v1/notices")).data).toEqual([]);
    await api.push(...chain.slice(2));
    await api.follow();
    expect((await api.poll(tx.getId())).status).toBe("finalized");
    expect(await api.poll(early.getId())).toMatchObject({ status: "finalized", announcedAt: null });
  });

  test("expires, which makes room for another", async () => {
    const api = await following(NBTC, { NOTICE_LIMIT: "2", NOTICE_TTL_SECONDS: "600" });
    const replies = await Promise.all([1, 2, 3, 4].map((satoshis) => api.announce(raw(deposit(satoshis)))));
    expect(replies.map(({ status }) => status).sort()).toEqual([202, 202, 429, 429]);
    const { txHash, announcedAt, expiresAt } = replies.find(({ status }) => status === 202).body;
    expect(Date.parse(expiresAt) - Date.parse(announcedAt)).toBe(600_000);
    await api.sql`update bridges.notices set expires_at = now()`;
    expect([(await api.poll(txHash)).status, await api.rows()]).toEqual(["expired", []]);
    expect((await api.announce(raw(deposit(5)))).body.status).toBe("pending");
    expect(await api.sql`select from bridges.notices`).toHaveLength(2);
  });

  test.each([
    ["pays no bridge", raw(transaction([5, "51"])), 422, "pays no bridge"],
    ["is cut off", { rawTx: deposit(1).toHex().slice(0, -2) }, 400, "not a whole"],
    ["is base64", { rawTx: "cHNidP8B" }, 400, "not hex"],
    ["pays more than exists", raw(transaction([22e14, SCRIPT])), 400, "No node would relay"],
    ["is too large", { rawTx: "00".repeat(100_001) }, 400, "at most 100000 bytes"],
    ["is far too large", { rawTx: "00".repeat(101_000) }, 413, "too large"],
    ["is only a hash", { txHash: deposit(1).getId() }, 400, "give rawTx alone"],
    ["is for a chain that takes none", { chain: "ton", txHash: word("0x01") }, 400, "Only Bitcoin and EVM"],
    ["is for a chain that is not followed", { chain: "base", txHash: word("0x01") }, 422, "No bridge is followed"],
  ])("that %s is refused", async (_, body, status, words) => {
    const api = await shared;
    expect(await api.announce(body)).toMatchObject({ status, body: { message: expect.stringContaining(words) } });
    expect(await api.sql`select from bridges.notices`).toHaveLength(0);
  });

  test("counts against its caller's rate", async () => {
    const api = await shared;
    const from = async (caller) => (await api.announce({}, { "x-forwarded-for": caller })).body.message;
    await Promise.all([from("192.0.2.1"), from("192.0.2.1")]);
    expect(await from("192.0.2.1")).toContain("The limit is 2 requests an hour");
    expect(await from("192.0.2.2")).toContain("give rawTx");
  });

  test("is looked for under /v1/notices", async () => {
    const api = await shared;
    expect((await api.get("/v1/transfers?status=pending")).message).toContain("/v1/notices");
    expect((await api.ask(`/v1/notices/bitcoin/${deposit(1).getId()}`)).status).toBe(404);
  });
});

describe("an EVM notice", () => {
  const [VAULT, WALLET, TOKEN, ROUTER, BROKEN] = ["b1", "b2", "c1", "d1", "b3"].map(address);
  const LOCKED = "event Locked(uint256 amount)";
  const FERRY = { bridge: "ferry", chain: "ethereum" };
  const locked = depositRule(LOCKED, async ({ args, tx }) => ({
    token: NATIVE,
    amount: args.amount,
    from: (await tx()).from,
  }));
  const ferry = defineBridge({
    id: 2,
    name: "ferry",
    displayName: "Ferry",
    url: "",
    icon: "",
    watches: [
      at({ ethereum: [VAULT, BROKEN] }, locked),
      at({ ethereum: WALLET }, tokensIn()),
      coinsAt({ ethereum: WALLET }),
    ],
  });
  const lock = (amount) => eventCodec(LOCKED).topic + word(`0x${amount.toString(16)}`).slice(2);

  const folder = temporaryFolder();
  const started = startAnvil(folder, START).then(async (anvil) => {
    // The vault logs its calldata, the router passes its own on to the vault, and the third reverts.
    await anvil.send("anvil_setCode", VAULT, "0x365f5f375f51602036036020a100");
    await anvil.send("anvil_setCode", ROUTER, `0x365f5f375f5f365f5f73${VAULT.slice(2)}5af100`);
    await anvil.send("anvil_setCode", BROKEN, "0x5f5ffd");
    await anvil.send("evm_setAutomine", false);
    const [from] = await anvil.send("eth_accounts");
    const api = await following(FERRY, { ETHEREUM_RPC: anvil.url, NOTICE_LIMIT: "6" }, [ferry]);
    async function send(tx) {
      const txHash = await anvil.send("eth_sendTransaction", { from, gas: "0x30000", ...tx });
      return (await api.announce({ txHash })).body;
    }
    const becomes = (txHash, wanted) => eventually(async () => expect(await api.poll(txHash)).toMatchObject(wanted));
    return { anvil, api, from, send, becomes };
  });
  afterAll(async () => (await started).anvil.stop().then(() => deleteData(folder)));

  test("is pending only once it is seen to involve a bridge, and becomes the real transfer", async () => {
    const { anvil, api, from, send, becomes } = await started;
    const pay = (to) => encodeCall("function transfer(address to, uint256 value)", [to, 9n]);
    const direct = await send({ to: VAULT, data: lock(0x70) });
    const routed = await send({ to: ROUTER, data: lock(0x80) });
    const failing = await send({ to: BROKEN, data: lock(0x10) });
    const unrelated = await send({ to: TOKEN, data: pay(ROUTER) });
    expect([direct, routed, failing, unrelated].map(({ status }) => status).join()).toBe(
      "pending,announced,pending,announced",
    );
    expect(direct.expected).toEqual([{ bridge: "ferry", from }]);
    expect((await send({ to: TOKEN, data: pay(WALLET) })).expected).toMatchObject([{ token: TOKEN, amount: "9" }]);
    expect((await send({ to: WALLET, value: "0x5" })).expected).toMatchObject([{ token: NATIVE, amount: "5" }]);
    expect(await api.rows()).toEqual(["5 pending", "9 pending", "null pending", "null pending"]);

    await anvil.send("evm_mine");
    await becomes(routed.txHash, { status: "pending", expected: [{ amount: "128", from }] });
    await becomes(failing.txHash, { status: "rejected", reason: "It was mined, and failed." });
    await becomes(unrelated.txHash, { status: "rejected" });
    expect((await api.announce({ txHash: unrelated.txHash })).status).toBe(422);
    await api.follow(0, FERRY);
    await becomes(direct.txHash, { status: "confirming", transfers: [{ amount: "112" }] });
  });

  test("of a hash that no node knows is never pending, and gives way to later ones", async () => {
    const { api, send } = await started;
    const hashes = Array.from({ length: 8 }, (_, i) => word(`0x1${i}`));
    for (const txHash of hashes) expect((await api.announce({ txHash })).body.status).toBe("announced");
    expect((await api.poll(hashes[0])).error).toBe("not_found");
    expect((await send({ to: WALLET, value: "0x6" })).status).toBe("pending");
    expect(await api.sql`select from bridges.notices`).toHaveLength(6);
  });
});
