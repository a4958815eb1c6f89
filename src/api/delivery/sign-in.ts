import { randomBytes } from "node:crypto";
import { ParsedMessage } from "@spruceid/siwe-parser";
import { verifyMessage } from "ethers";
import type { Request } from "express";
import { jwtVerify, SignJWT } from "jose";
import { z } from "zod";
import { InputError } from "../../model/fault.js";
import { isoOf, MINUTE, now } from "../../model/time.js";
import type { Settings } from "../../runtime/settings.js";
import { addNonce, spendNonce } from "../../store/delivery/nonces.js";
import type { Context } from "../context.js";
import { text } from "../fields.js";
import { bearerOf, isToken, unauthorized } from "../http/admin.js";
import { HttpError } from "../http/errors.js";
import { nothing, route } from "../http/route.js";
import { isoTime } from "../v1/common.js";

const NONCE_SECONDS = 5 * MINUTE;
const TOKEN_SECONDS = 15 * MINUTE;
const AUDIENCE = "bridgeflow webhooks";

function keyOf({ AUTH_SECRET }: Settings): Uint8Array {
  if (!AUTH_SECRET) throw new HttpError(403, "Wallet sign-in is off. Set AUTH_SECRET to turn it on.");
  return new TextEncoder().encode(AUTH_SECRET);
}

/** The address of the wallet that calls, or undefined for the operator. */
export async function operatorOrWallet(request: Request, { settings }: Context): Promise<string | undefined> {
  if (!settings.ADMIN_TOKEN && !settings.AUTH_SECRET) {
    throw new HttpError(403, "These routes are off. Set ADMIN_TOKEN, or AUTH_SECRET for wallets, to turn them on.");
  }
  const offered = bearerOf(request);
  if (isToken(offered, settings.ADMIN_TOKEN)) return undefined;
  const demands = { algorithms: ["HS256"], audience: AUDIENCE, requiredClaims: ["exp"] };
  const verified = settings.AUTH_SECRET && (await jwtVerify(offered, keyOf(settings), demands).catch(() => undefined));
  if (verified && verified.payload.sub) return verified.payload.sub;
  throw unauthorized('Send ADMIN_TOKEN, or a fresh token from /v1/auth/verify, as "Authorization: Bearer <token>".');
}

/** Never the Host header, with which another site could pass on what its own visitors signed. */
const domainsOf = ({ AUTH_DOMAIN }: Settings, { socket }: Request) =>
  AUTH_DOMAIN ?? ["localhost", "127.0.0.1"].map((host) => `${host}:${socket.localPort ?? ""}`);

function parsed(message: string): ParsedMessage {
  try {
    return new ParsedMessage(message);
  } catch {
    throw new InputError("message is not in the form of EIP-4361. It needs LF line ends and a checksummed address.");
  }
}

function signerOf(message: string, signature: string): string | undefined {
  try {
    return verifyMessage(message, signature);
  } catch {
    return undefined;
  }
}

export const signInRoutes = [
  route({
    path: "/v1/auth/nonce",
    summary: "A nonce for one sign-in",
    input: nothing,
    output: z.object({
      nonce: z.string(),
      domains: z.array(z.string()).describe("The message must name one of these."),
      expiresAt: isoTime,
    }),
    async answer(_, { sql, settings }, { request }) {
      keyOf(settings);
      const nonce = randomBytes(16).toString("hex");
      await addNonce(sql, nonce, NONCE_SECONDS);
      return { nonce, domains: domainsOf(settings, request), expiresAt: isoOf(now() + NONCE_SECONDS) };
    },
  }),
  route({
    method: "post",
    path: "/v1/auth/verify",
    summary: "Trade a signed EIP-4361 message for a token",
    description: "With the token a wallet manages its own webhooks, for 15 minutes. Contract wallets cannot sign in.",
    verbatim: ["message"],
    input: z.strictObject({
      message: text.max(2000, "must have at most 2000 characters"),
      signature: text,
    }),
    output: z.object({ token: z.string(), address: z.string(), expiresAt: isoTime }),
    async answer({ message, signature }, { sql, settings }, { request }) {
      const key = keyOf(settings);
      const { domain, address, nonce, notBefore, expirationTime } = parsed(message);
      const domains = domainsOf(settings, request);
      if (!domains.includes(domain.toLowerCase())) {
        throw unauthorized(`The message must be for ${domains.join(" or ")}. The operator sets that as AUTH_DOMAIN.`);
      }
      const isCurrent =
        (!notBefore || Date.parse(notBefore) <= Date.now()) &&
        (!expirationTime || Date.now() < Date.parse(expirationTime));
      if (!isCurrent) throw unauthorized("The message has expired, or is not valid yet. Sign a new one.");
      if (signerOf(message, signature) !== address) {
        throw unauthorized("The signature is not that address's. Sign the message as it is sent, with its key.");
      }
      if (!(await spendNonce(sql, nonce))) {
        throw unauthorized("The nonce is unknown, used or expired. Get another from /v1/auth/nonce.");
      }
      const expiry = Math.floor(
        Math.min(now() + TOKEN_SECONDS, expirationTime ? Date.parse(expirationTime) / 1000 : Infinity),
      );
      const claims = { sub: address.toLowerCase(), aud: AUDIENCE, exp: expiry };
      const token = await new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(key);
      return { token, address: claims.sub, expiresAt: isoOf(expiry) };
    },
  }),
];
