import { Router } from "express";
import { z } from "zod";
import { MINUTE, now } from "../../model/time.js";
import { type Asset, assetAt, priceOf } from "./assets.js";

const RECORD_EVERY = 5 * MINUTE;
const timesByCoin = z.record(z.string(), z.array(z.number()));

/** The record nearest to `time`, before or after it. */
function recordOf(asset: Asset, time: number) {
  const timestamp = RECORD_EVERY * Math.min(Math.round(time / RECORD_EVERY), Math.floor(now() / RECORD_EVERY));
  return { timestamp, price: priceOf(asset, timestamp), confidence: 0.99 };
}

/** A coin that is not listed is left out, and the rest keep the spelling they were asked in. */
function describe(keys: string[], describeOne: (asset: Asset, key: string) => object) {
  const entries = keys.flatMap((key) => {
    const [chain = "", address = ""] = key.split(":");
    const asset = assetAt(chain, address);
    return asset && !asset.unlisted ? [[key, { symbol: asset.symbol, ...describeOne(asset, key) }] as const] : [];
  });
  return { coins: Object.fromEntries(entries) };
}

const pricesAt = (time: number, keys: string) =>
  describe(keys.split(","), (asset) => ({ decimals: asset.decimals, ...recordOf(asset, time) }));

/** DefiLlama's coins API, for the generated assets. */
export const coinsApi = (): Router =>
  Router()
    .get("/prices/current/:keys", ({ params }, response) => {
      response.json(pricesAt(now(), params.keys));
    })
    .get("/prices/historical/:time/:keys", ({ params }, response) => {
      response.json(pricesAt(z.coerce.number().parse(params.time), params.keys));
    })
    .get("/batchHistorical", ({ query }, response) => {
      const asked = timesByCoin.parse(JSON.parse(z.string().parse(query.coins)));
      response.json(
        describe(Object.keys(asked), (asset, key) => ({ prices: asked[key]?.map((time) => recordOf(asset, time)) })),
      );
    });
