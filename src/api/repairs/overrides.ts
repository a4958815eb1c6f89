import { z } from "zod";
import { MOST_DECIMALS } from "../../model/override.js";
import { overrideToken, resetToken } from "../../prices/overrides.js";
import { listOverrides } from "../../store/overrides.js";
import { flag, text, wholeNumber } from "../fields.js";
import { nothing, route } from "../http/route.js";
import { actorFields } from "../v1/operator.js";
import { token } from "../v1/tokens.js";

const named = { chain: text, token: text.describe("Its address, or a symbol that only it has there."), ...actorFields };

const overridden = token.extend({
  priceKey: z.string().describe("The one in force, like `decimals`."),
  override: z.object({ priceKey: z.string(), decimals: z.int(), isBlocked: z.boolean() }).partial(),
  isRepricing: z.boolean().describe("Until a worker has given every stored transfer its new value."),
});

export const overrideRoutes = [
  route({
    method: "post",
    path: "/v1/token-overrides",
    summary: "Override a token's price key, decimals or blocklisting",
    description: "What is not given stays as it is. Workers then reprice the token's history.",
    admin: true,
    input: z.strictObject({
      ...named,
      priceKey: text.optional().describe("Such as `coingecko:tether`. The coins API must have a price for it."),
      decimals: wholeNumber(0, MOST_DECIMALS).optional(),
      isBlocked: flag.optional().describe("A blocklisted token's transfers count, and have no USD value."),
    }),
    output: overridden,
    async answer({ chain, token, by, reason, ...changes }, { registry, sql, coins }) {
      const name = { chain: registry.chain(chain).key, token };
      return overridden.parse(await overrideToken(sql, coins, name, changes, { by, reason }));
    },
  }),
  route({
    path: "/v1/token-overrides",
    summary: "The tokens that are overridden, or still being repriced",
    admin: true,
    input: nothing,
    output: z.object({ data: z.array(overridden) }),
    answer: async (_, { sql }) => ({ data: z.array(overridden).parse([...(await listOverrides(sql))]) }),
  }),
  route({
    method: "delete",
    path: "/v1/token-overrides",
    summary: "Take a token's override back",
    admin: true,
    input: z.strictObject(named),
    output: overridden,
    answer: async ({ chain, token, ...by }, { registry, sql }) =>
      overridden.parse(await resetToken(sql, { chain: registry.chain(chain).key, token }, by)),
  }),
];
