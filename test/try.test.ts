import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "@jest/globals";
import { generateWorld, serveWorld } from "../src/local/generated/world.js";
import { ensureStreams } from "../src/store/streams.js";
import { word } from "./adapters/support.js";
import { freshDatabase } from "./support/database.js";
import { deleteData, temporaryFolder } from "./support/servers.js";

const world = generateWorld({ seed: 3, clock: () => 1_760_000_000 });
const served = await serveWorld(world);
const cwd = temporaryFolder();
afterAll(() => served.close().then(() => deleteData(cwd)));

const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url));

function bridgeflow(line, settings = {}) {
  const args = ["--import", pathOf("support/typescript.js"), pathOf("../src/cli/main.ts"), ...line.split(" ")];
  const env = { ...served.environment, ETHERSCAN_API: served.url, ...settings };
  return new Promise((resolve) =>
    execFile(process.execPath, args, { cwd, env }, (error, out, err) => resolve({ code: error?.code ?? 0, out, err })),
  );
}

const chain = world.ethereum;
const truth = chain.truth(chain.head - 2999).filter(({ bridge }) => bridge === "celer");

test("the newest blocks give the true transfers, with symbols and USD", async () => {
  const { code, out } = await bridgeflow("try Celer --chain Ethereum --blocks 3,000 --json");
  const { transfers } = JSON.parse(out);
  expect(code).toBe(0);
  expect(truth.length).toBeGreaterThan(10);
  expect(transfers).toMatchObject(
    truth.map(({ txHash, isDeposit, amount, usd }) => ({
      txHash,
      isDeposit,
      amount: String(amount),
      symbol: expect.any(String),
      ...(usd !== undefined && { usd: expect.closeTo(usd, 2) }),
    })),
  );
});

test("a window stops short of its end", async () => {
  const [from, to] = [truth[2].time, truth[8].time];
  const { out } = await bridgeflow(`try celer --chain ethereum --from ${from} --to ${to} --json`);
  const inside = truth.filter(({ time }) => time >= from && time < to);
  expect(JSON.parse(out).transfers.map(({ txHash }) => txHash)).toEqual(inside.map(({ txHash }) => txHash));
});

test("a transaction is found on whichever chain has it, also by its link", async () => {
  const { txHash } = truth[0];
  const { code, out } = await bridgeflow(`try celer --tx https://etherscan.io/tx/${txHash.toUpperCase()}`);
  expect(code).toBe(0);
  expect([...new Set(out.match(/0x\w{64}/g))]).toEqual([txHash]);
  expect(out).not.toContain("failed");
});

test("each flaw of a user's adapter is named", async () => {
  mkdirSync(join(cwd, "flawed"));
  writeFileSync(
    join(cwd, "flawed/mine.js"),
    `import { at, defineBridge, deposit, withdrawal } from "bridgeflow/kit";
    let count = 0;
    const send = deposit(
      "event Send(bytes32 id, address from, address to, address token, uint256 amount, uint64 chain, uint64 nonce, uint32 slip)",
      ({ args: { from, token, amount } }) => {
        const right = { from, token, amount };
        if (++count === 1) throw new Error("bad\\u001b[31m luck");
        const wrong = [{ ...right, amount: 0n }, { ...right, amount: 10n ** 40n }, { ...right, token: from }];
        return [right, right, { token, amount: 1n }, ...wrong];
      },
    );
    const paid = withdrawal("event Paid(uint256 amount)", () => undefined);
    const watches = at({ ethereum: "0x5427fefa711eff984124bfbb1ab6fbf5e3da1820" }, send, paid);
    export default defineBridge({ id: 10001, name: "mine", displayName: "Mine", watches });`,
  );
  const { out } = await bridgeflow("try mine --blocks 3000", { BRIDGES_DIR: "flawed" });
  expect(out.split("What looks wrong:")[1].match(/(?<=^ {2})[^:]+/gm)).toEqual(
    expect.arrayContaining([
      "Quarantined",
      "Worth over $100 million",
      "Zero amount",
      "Repeated in one transaction",
      "No user",
      "No decimals",
      "Never fired",
      "One direction only",
    ]),
  );
  expect(out).toContain("Never fired: Paid.");
  expect(out).not.toContain("\u001b");
});

test("a chain that fails is named, and the others are still shown", async () => {
  const { code, out } = await bridgeflow("try celer --blocks 3000");
  expect(code).toBe(1);
  expect(out).toMatch(/^ethereum: \d+ deposits \(\$[\d,.]+\) and \d+ withdrawals/m);
  expect(out).toMatch(/^bsc: failed: .*BSC_RPC/m);
});

test("try, list and status say what a stream cannot see without a key", async () => {
  const { url, sql } = await freshDatabase();
  await ensureStreams(sql, [{ bridge: "orbiter", chain: "base" }]);
  const blind = "plain transfers of the chain's coin are not seen without ETHERSCAN_API_KEY";
  const { out } = await bridgeflow("try orbiter --chain base --blocks 5");
  expect(out).toContain(`base: ${blind}`);
  expect(out).not.toMatch(/Never fired.*coin/);
  expect((await bridgeflow("status", { DB_URL: url })).out).toContain(`orbiter on base: ${blind}`);
  expect((await bridgeflow("list", { ETHERSCAN_API_KEY: "k" })).out).toMatch(/orbiter +ethereum .* merlin\* /);
});

test.each([
  ["try celer --blocks 5 --from 1d", "Give only one of"],
  ["try celer --tx 0x12", "64 hex digits"],
  [`try celer --chain base --tx ${word(1)}`, "None of these chains has that transaction: base"],
])("%s is refused", async (line, message) => {
  expect(await bridgeflow(line)).toEqual({ code: 1, out: "", err: expect.stringContaining(message) });
});
