import { expect, test } from "@jest/globals";
import { id, Wallet } from "ethers";
import { SignJWT } from "jose";
import { installation, startEndpoint } from "./support.js";

const AUTH_SECRET = "a-secret-for-tests-of-32-characters";
const [ALICE, BOB] = [new Wallet(id("alice")), new Wallet(id("bob"))];

async function withSignIn(environment = {}) {
  const installed = await installation({ AUTH_SECRET, ...environment });
  async function signed(wallet: Wallet, { signer = wallet, more = "", ...given } = {}) {
    const { body } = await installed.call("GET /v1/auth/nonce");
    const { nonce, domain } = { nonce: body.nonce, domain: body.domains[0], ...given };
    const message =
      `${domain} wants you to sign in with your Ethereum account:\n${wallet.address}\n\nManage webhooks.\n\n` +
      `URI: https://${domain}\nVersion: 1\nChain ID: 1\nNonce: ${nonce}\nIssued At: ${new Date().toISOString()}${more}`;
    return { message, signature: await signer.signMessage(message) };
  }
  const verify = (body: object) => installed.call("POST /v1/auth/verify", body, "");
  return {
    ...installed,
    signed,
    verify,
    signIn: async (wallet: Wallet) => (await verify(await signed(wallet))).body.token,
  };
}

test("sign-in is off until its secret is set", async () => {
  const { call } = await installation();
  expect(await call("GET /v1/auth/nonce")).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining("AUTH_SECRET") },
  });
  expect((await call("POST /v1/auth/verify", { message: "a", signature: "b" })).status).toBe(403);
});

test("a wallet manages its own webhooks, up to a limit, and nobody else's", async () => {
  const { call, signIn } = await withSignIn({ WEBHOOKS_PER_WALLET: "2" });
  const [alice, bob, { url }] = [await signIn(ALICE), await signIn(BOB), await startEndpoint()];
  const replies = await Promise.all([1, 2, 3, 4].map(() => call("POST /v1/webhooks", { url }, alice)));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 400, 400]);
  const operators = (await call("POST /v1/webhooks", { url })).body;
  const listed = async (token?: string) => (await call("GET /v1/webhooks", undefined, token)).body.data;
  const own = await listed(alice);
  expect(own).toMatchObject([{ owner: ALICE.address.toLowerCase() }, {}]);

  for (const path of [own[0], operators].map(({ id }) => `/v1/webhooks/${id}`)) {
    const routes = [`GET ${path}`, `PATCH ${path}`, `DELETE ${path}`, `GET ${path}/attempts`];
    for (const route of [
      ...routes,
      ...["test", "rotate", "replay?from=1h"].map((action) => `POST ${path}/${action}`),
    ]) {
      expect([route, (await call(route, undefined, bob)).status]).toEqual([route, 404]);
    }
  }
  expect([(await listed(bob)).length, (await listed()).length]).toEqual([0, 3]);
  expect((await call(`DELETE /v1/webhooks/${own[0].id}`, undefined, alice)).status).toBe(200);
  expect((await call("POST /v1/streams/pause", { bridge: "ferry" }, alice)).status).toBe(401);
});

test("a nonce works once, also for requests that come together", async () => {
  const { signed, verify } = await withSignIn();
  const body = await signed(ALICE);
  const replies = await Promise.all([1, 2, 3].map(() => verify(body)));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
});

test("a sign-in is refused with its cause", async () => {
  const { signed, verify, sql } = await withSignIn({ AUTH_DOMAIN: "App.example" });
  const stale = await signed(ALICE);
  await sql`update bridges.nonces set expires_at = now() - interval '1 second'`;
  const good = await signed(ALICE);
  const cases: [object, string][] = [
    [stale, "nonce is unknown, used or expired"],
    [await signed(ALICE, { nonce: "neverissued1" }), "nonce is unknown"],
    [await signed(ALICE, { domain: "other.example" }), "must be for app.example"],
    [await signed(ALICE, { signer: BOB }), "signature is not that address's"],
    [{ ...good, signature: "0x12" }, "signature is not that address's"],
    [await signed(ALICE, { more: "\nExpiration Time: 2020-01-01T00:00:00Z" }), "has expired"],
    [await signed(ALICE, { more: "\nNot Before: 2999-01-01T00:00:00Z" }), "not valid yet"],
    [{ ...good, message: good.message.replaceAll("\n", "\r\n") }, "LF line ends"],
  ];
  for (const [body, cause] of cases) expect((await verify(body)).body.message).toContain(cause);
  expect((await verify(good)).status).toBe(200);
});

test("a token is refused once it has expired, or if another secret signed it", async () => {
  const { call } = await withSignIn();
  const statusWith = async (secret: string, expiry: string) => {
    const claims = new SignJWT({ sub: ALICE.address, aud: "bridgeflow webhooks" }).setProtectedHeader({ alg: "HS256" });
    const token = await claims.setExpirationTime(expiry).sign(new TextEncoder().encode(secret));
    return (await call("GET /v1/webhooks", undefined, token)).status;
  };
  expect([
    await statusWith(AUTH_SECRET, "9m"),
    await statusWith(AUTH_SECRET, "-1s"),
    await statusWith("x".repeat(32), "9m"),
  ]).toEqual([200, 401, 401]);
});
