import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express, { type ErrorRequestHandler, type RequestHandler, Router } from "express";
import { chains } from "../../model/chains.js";
import { messageOf } from "../../model/fault.js";
import { now } from "../../model/time.js";
import { type Environment, rpcSetting } from "../../runtime/settings.js";
import { LOOPBACK } from "../ports.js";
import { GeneratedChain } from "./chain.js";
import { coinsApi } from "./coins.js";
import { NETWORK_KEYS, type NetworkKey } from "./networks.js";
import { Node } from "./node.js";
import { Traffic } from "./traffic.js";

export type World = Record<NetworkKey, GeneratedChain>;

interface WorldOptions {
  seed: number;
  journeysPerDay?: number;
  /** A clock that stands still leaves the heads to `mine`. */
  clock?: () => number;
}

export function generateWorld({ seed, journeysPerDay = 1500, clock = now }: WorldOptions): World {
  const traffic = new Traffic(seed, journeysPerDay);
  return Object.fromEntries(NETWORK_KEYS.map((name) => [name, new GeneratedChain(name, traffic, clock)])) as World;
}

export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Serves JSON on a free loopback port. */
export async function listen(handler: RequestHandler): Promise<Listening> {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its arity.
  const refuse: ErrorRequestHandler = (error, _request, response, _next) => {
    response.status(400).json({ message: messageOf(error) });
  };
  const server = express()
    .disable("etag")
    .use(express.json({ limit: "5mb" }), handler, refuse)
    .listen(0, LOOPBACK);
  await once(server, "listening");
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Serves each chain at `/rpc/<chain>`, and the coins API. `environment` leads every chain there, generated or not. */
export async function serveWorld(world: World): Promise<Listening & { environment: Environment }> {
  const routes = Router()
    .use(coinsApi())
    .use(
      "/apis",
      (_request, response) => void response.status(403).json({ error: "Forbidden: no protocol API is generated" }),
    )
    .post("/rpc/:chain", (request, response) => {
      const name = NETWORK_KEYS.find((key) => key === request.params.chain);
      if (name) response.json(new Node(world[name]).reply(request.body));
      else response.status(403).json({ error: `Forbidden: only ${NETWORK_KEYS.join(", ")} are generated` });
    });
  const server = await listen(routes);
  const endpoints = chains.map(({ key }) => [rpcSetting(key), `${server.url}/rpc/${key}`] as const);
  return {
    ...server,
    environment: {
      ...Object.fromEntries(endpoints),
      COINS_API: server.url,
      ETHERSCAN_API: server.url,
      PROTOCOL_APIS: `${server.url}/apis`,
    },
  };
}
