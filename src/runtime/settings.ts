import { z } from "zod";
import { InputError } from "../model/fault.js";

export type Environment = Partial<Record<string, string>>;

const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http:// or https:// URL" });
const port = z.coerce.number({ error: "must be a port number" }).int().min(0).max(65_535, "must be at most 65535");
const seconds = z.coerce.number<string>({ error: "must be a number of seconds" }).positive("must be above zero");
const postgresUrl = z.string().regex(/^postgres(ql)?:\/\//, "must be a URL such as postgres://user:password@host/db");
const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const urls = list.pipe(z.array(httpUrl));
const count = z.coerce.number({ error: "must be a number" }).int("must be whole").min(0, "must not be negative");
const positive = z.coerce.number({ error: "must be a number" }).positive("must be above zero");
const urlOrNone = z.union([z.string().toLowerCase().pipe(z.literal("none")), httpUrl], "must be a URL, or none");

const secret = (least: number) => z.string().min(least, `must have at least ${least} characters`);
const whole = (least: number, most: number) => {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce.number({ error }).int({ error, abort: true }).min(least, error).max(most, error);
};
const BITCOIN_NETWORKS = ["mainnet", "testnet", "testnet4", "signet", "regtest"] as const;
const bitcoinNetwork = z
  .string()
  .toLowerCase()
  .transform((name) => name.replace(/^(main|bitcoin)$/, "mainnet").replace(/^test(net3)?$/, "testnet"))
  .pipe(z.enum(BITCOIN_NETWORKS, `must be one of ${BITCOIN_NETWORKS.join(", ")}`));

const schema = z.object({
  DB_URL: postgresUrl.optional(),
  DATABASE_URL: postgresUrl.optional(),
  COINS_API: httpUrl.default("https://coins.llama.fi"),
  ETHERSCAN_API: httpUrl.default("https://api.etherscan.io/v2/api"),
  ETHERSCAN_API_KEY: z.string().optional(),
  ETHERSCAN_CALLS_PER_SECOND: positive.default(3),
  BITCOIN_NETWORK: bitcoinNetwork.default("mainnet"),
  BITCOIN_CONFIRMATIONS: whole(1, 100).default(6),
  BITCOIN_POLL_SECONDS: seconds.default(5),
  BITCOIN_KEEP_DAYS: whole(1, 36_500).default(7),
  BITCOIN_RELAYER_TOKEN: secret(16).optional(),
  NOTICE_LIMIT: whole(0, 100_000).default(1000),
  NOTICE_RATE: whole(0, 1_000_000).default(30),
  NOTICE_TTL_SECONDS: whole(1, 30 * 86_400).optional(),
  PROTOCOL_APIS: httpUrl.optional(),
  STELLAR_HORIZON: urls.optional(),
  TRONGRID_API_KEY: z.string().optional(),
  BRIDGES_DIR: z.string().optional(),
  PORT: port.default(3000),
  HOST: z.string().default("127.0.0.1"),
  RATE_LIMIT: z.coerce.number({ error: "must be a number of requests a minute" }).int().min(0).default(600),
  TRUST_PROXY: z.string().default("loopback"),
  ADMIN_TOKEN: secret(16).optional(),
  TEMPORAL_UI_URL: httpUrl.optional(),
  DISCORD_WEBHOOK: httpUrl.optional(),
  ALERT_AFTER_SECONDS: seconds.default(60),
  WEBHOOK_ALLOW_PRIVATE: z.stringbool({ error: "must be true or false" }).default(false),
  WEBHOOK_TIMEOUT_SECONDS: seconds.max(25, "must be at most 25").default(15),
  WEBHOOK_RETRY_SECONDS: list
    .pipe(z.array(seconds).min(1, "must list at least one wait"))
    .default([5, 15, 60, 300, 900, 1800, 3600, 7200, 14_400]),
  WEBHOOK_DISABLE_AFTER_SECONDS: seconds.default(3 * 86_400),
  WEBHOOKS_PER_WALLET: count.default(5),
  EVENT_RETENTION_DAYS: count.max(3650, "must be at most 3650").default(14),
  FEED_TOKEN: secret(16).optional(),
  FEED_MAX_CLIENTS: count.default(5000),
  FEED_SLOW_SECONDS: seconds.max(3600, "must be at most 3600").default(30),
  AUTH_SECRET: secret(32).optional(),
  AUTH_DOMAIN: list
    .pipe(
      z.array(
        z
          .string()
          .toLowerCase()
          .regex(/^[^/]+$/, "must list hosts without https://, such as app.example"),
      ),
    )
    .optional(),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"]))
    .default("info"),
});

export type Settings = z.infer<typeof schema> & {
  /** The entries of each setting that ends in `_ADDRESS` or `_ADDRESSES`, for the adapters that name one. */
  addresses: Partial<Record<string, readonly string[]>>;
  /** Each `<CHAIN>_RPC`, by its own name. */
  endpoints: Partial<Record<string, readonly string[]>>;
  /** Each `<CHAIN>_CALLS_PER_SECOND`, by its own name. */
  ceilings: Partial<Record<string, number>>;
  /** Each `<CHAIN>_EXPLORER_API`, by its own name: a URL, or `none`. */
  explorers: Partial<Record<string, string>>;
  /** All that may be a protocol API's setting. Other programs use such names too, so `apiSettings` checks them. */
  apis: Environment;
};

const chainSetting = (chain: string, suffix: string) =>
  `${/^\d/.test(chain) ? "_" : ""}${chain.toUpperCase()}_${suffix}`;

/** The name of the setting that lists a chain's endpoints. */
export const rpcSetting = (chain: string): string => chainSetting(chain, "RPC");

/** The name of the setting that caps the rate of calls to them. */
export const ceilingSetting = (chain: string): string => chainSetting(chain, "CALLS_PER_SECOND");

/** What the settings of a chain's archive endpoints are named after. */
export const archiveOf = (chain: string): string => `${chain}_archive`;

/** The name of the setting that gives a chain an explorer of its own. */
export const explorerSetting = (chain: string): string => chainSetting(chain, "EXPLORER_API");

/** Errors name the setting and never its value, which may hold a key. */
function parse<T>(shape: z.ZodType<T>, values: Environment): T {
  const result = shape.safeParse(values);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => `${String(path[0])} ${message}`);
  throw new InputError(`${problems.join("; ")}. Correct it in the environment or in .env.`);
}

export function readSettings(environment: Environment = process.env): Settings {
  const given = Object.entries(environment)
    .map(([name, value]) => [name, value?.trim()] as const)
    .filter(([, value]) => value);
  const endingIn = (suffix: string) => Object.fromEntries(given.filter(([name]) => name.endsWith(suffix)));
  return {
    ...parse(schema, Object.fromEntries(given)),
    addresses: parse(z.record(z.string(), list), { ...endingIn("_ADDRESS"), ...endingIn("_ADDRESSES") }),
    endpoints: parse(z.record(z.string(), urls), endingIn("_RPC")),
    ceilings: parse(z.record(z.string(), positive), endingIn("_CALLS_PER_SECOND")),
    explorers: parse(z.record(z.string(), urlOrNone), endingIn("_EXPLORER_API")),
    apis: { ...endingIn("_API"), ...endingIn("_API_KEY"), ...endingIn("_API_RATE") },
  };
}

/** A protocol API's base URL, key and requests a minute, where they are set. */
export function apiSettings({ apis, PROTOCOL_APIS }: Settings, name: string) {
  const read = <T>(setting: string, shape: z.ZodType<T>) =>
    parse(z.object({ [setting]: shape.optional() }), apis)[setting];
  const shared = PROTOCOL_APIS && `${PROTOCOL_APIS.replace(/\/+$/, "")}/${name.toLowerCase()}`;
  return {
    url: read(`${name}_API`, httpUrl) ?? shared,
    key: read(`${name}_API_KEY`, z.string().regex(/^[ -~]+$/, "must be plain text on one line")),
    rate: read(`${name}_API_RATE`, positive),
  };
}

export function databaseUrl({ DB_URL, DATABASE_URL }: Settings): string {
  const url = DB_URL ?? DATABASE_URL;
  if (!url) throw new InputError("DB_URL is not set. Point it at PostgreSQL, or run `bridgeflow dev` for a local one.");
  return url;
}
