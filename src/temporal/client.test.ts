import { afterEach, expect, test } from "@jest/globals";
import { commandToRegister, temporalConfig } from "./client.js";

const original = process.env;
afterEach(() => void (process.env = original));

function configOf(environment) {
  process.env = environment;
  return temporalConfig();
}

test("empty settings count as unset, and an empty key turns no TLS on", () => {
  const config = configOf({ TEMPORAL_ADDRESS: "", TEMPORAL_NAMESPACE: " ", TEMPORAL_API_KEY: "", TEMPORAL_TLS: "" });
  expect(config).toMatchObject({ namespace: "default", options: { address: "127.0.0.1:7233", tls: undefined } });
});

test.each([undefined, "", "true", "True", "YES", " 1 "])("a key travels under TLS when TEMPORAL_TLS is %j", (value) => {
  const { options } = configOf({ TEMPORAL_API_KEY: " a-temporal-key\r", TEMPORAL_TLS: value });
  expect([options.apiKey, Boolean(options.tls)]).toEqual(["a-temporal-key", true]);
});

test("TLS is turned off only by a clear no", () => {
  expect(configOf({ TEMPORAL_API_KEY: "a-temporal-key", TEMPORAL_TLS: "False" }).options.tls).toBe(false);
  expect(() => configOf({ TEMPORAL_TLS: "ture" })).toThrow("TEMPORAL_TLS must be true or false");
});

test.each(["flows.a1b2c.tmprl.cloud:7233", "us-east-1.aws.api.temporal.io:7233"])(
  "at %s, search attributes are added with Temporal Cloud's own tool",
  (address) => {
    expect(commandToRegister(address, "flows.a1b2c", ["Chain", "State"])).toBe(
      "tcld namespace search-attributes add --namespace flows.a1b2c --search-attribute Chain=Keyword --search-attribute State=Keyword",
    );
  },
);
