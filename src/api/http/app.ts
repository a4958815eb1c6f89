import type { RequestListener, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import compression from "compression";
import cors from "cors";
import express, { type ErrorRequestHandler, type Request, type Response } from "express";
import { groupBy } from "../../model/collections.js";
import { suggestion } from "../../model/suggest.js";
import type { Context } from "../context.js";
import { requireToken } from "./admin.js";
import { Answer, JSON_TYPE } from "./answer.js";
import { AnswerCache } from "./cache.js";
import { refusalFor, HttpError, tooSlow } from "./errors.js";
import { readInput } from "./input.js";
import { asksForWebSocket } from "./listen.js";
import { Capacity, awaitFor } from "./load.js";
import { RateLimit } from "./rate-limit.js";
import { Content, hasBody, type Headers, Live, Reply, type Route } from "./route.js";

const OPEN_TO_ALL = {
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "X-Has-More, X-Next-Cursor, ETag, RateLimit, Retry-After",
  "x-content-type-options": "nosniff",
};

/** A download that moves nothing for so long gives up its place. */
const STALLED_MS = 60_000;

/** Covers the wait for a connection and a database that has gone silent, which no statement timeout does. */
const inTime = <T>(work: Promise<T>) =>
  awaitFor(30_000, work, () => {
    throw tooSlow();
  });

function unwrap(outcome: unknown) {
  const { body, options } = outcome instanceof Reply ? (outcome as Reply<unknown>) : new Reply(outcome);
  const { type, data } = body instanceof Content ? body : new Content(JSON_TYPE, JSON.stringify(body));
  return { type, data, ...options };
}

interface Parts {
  routes: readonly Route[];
  context: Context;
  rateLimit: RateLimit;
  /** Added to every reply. */
  headers: Headers;
}

/** Serves the routes. A cached answer is sent before Express sees the request, which is several times faster. */
export function createListener({ routes, context, rateLimit, headers }: Parts): RequestListener {
  const cache = new AnswerCache();
  const queries = new Capacity(256, "queries");
  const downloads = new Capacity(4, "exports");
  const common = { ...OPEN_TO_ALL, ...headers };
  const uncached = { ...common, "cache-control": "no-store" };

  function refuse(response: ServerResponse, error: unknown): void {
    // The caller left before the end of a download.
    if ((error as { code?: string }).code === "ERR_STREAM_PREMATURE_CLOSE") return;
    const refusal = refusalFor(error);
    // Breaking the connection is the only way left to say that a body is incomplete.
    if (response.headersSent) return void response.destroy();
    response.writeHead(refusal.status, { ...uncached, ...refusal.headers, "content-type": JSON_TYPE });
    response.end(JSON.stringify(refusal.body));
  }

  const fromCache = (route: Route, request: Request, response: Response) => {
    const input = readInput(request, route);
    const make = async () => {
      const { type, data, headers } = unwrap(await queries.run(() => route.answer(input, context, { request })));
      return new Answer(type, data as string, { ...common, ...headers });
    };
    const obtained = context.snapshots.current().then(({ stamp }) => cache.obtain(request.originalUrl, stamp, make));
    return inTime(obtained).then((answer) => answer.send(request, response));
  };

  const afresh = async (route: Route, request: Request, response: Response) => {
    const caller = await route.authorize?.(request, context);
    const work = () => route.answer(readInput(request, route), context, { request, caller });
    const outcome = route.vital ? await work() : await inTime(queries.run(work));
    if (outcome instanceof Live) {
      if (request.method === "HEAD") response.set(common).end();
      else outcome.begin(response.set(common));
      return;
    }
    if (asksForWebSocket(request)) throw new HttpError(400, "This route has no WebSocket. Connect to /v1/feed.");
    const { type, data, status, headers } = unwrap(outcome);
    const begin = () =>
      response.status(status ?? route.status ?? 200).set({ ...uncached, ...headers, "content-type": type });
    if (typeof data === "string") begin().end(data);
    else if (request.method === "HEAD") begin().end();
    else await downloads.run(() => pipeline(data, begin().setTimeout(STALLED_MS)));
  };

  const preflight = cors({ maxAge: 86_400 });
  const app = express().disable("x-powered-by");
  app.options("/{*any}", (request, response, next) => preflight(request, response.set(common), next));
  for (const route of routes) {
    app[route.method ?? "get"](
      route.path,
      route.admin ? [requireToken(context.settings, route.alsoFor)] : [],
      route.quota ? [new RateLimit(context.settings, route.quota(context.settings)).handler] : [],
      // Any media type, because `curl -d` calls its JSON a form.
      hasBody(route) ? [express.json({ limit: route.bodyBytes ?? "16kb", type: () => true })] : [],
      route.cached ? [] : [compression()],
      (request: Request, response: Response) => (route.cached ? fromCache : afresh)(route, request, response),
    );
  }
  const byPath = groupBy(routes, ({ path }) => path);
  for (const [path, siblings] of byPath) {
    const allow = siblings.map(({ method = "get" }) => method.toUpperCase()).join(", ");
    app.all(path, ({ method }) => {
      throw new HttpError(405, `${path} takes ${allow}, not ${method}.`, { allow });
    });
  }
  app.use(({ method, path }) => {
    const hint = suggestion(path, [...byPath.keys()]);
    throw new HttpError(404, `There is no route ${method} ${path.slice(0, 200)}.${hint} /docs lists them all.`);
  });
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Express knows an error handler by its four parameters.
  app.use(((error, _request, response, _next) => refuse(response, error)) satisfies ErrorRequestHandler);

  const serve: RequestListener = (request, response) => {
    const answer = request.method === "GET" && cache.find(request.url ?? "", context.snapshots.stamp);
    if (answer) answer.send(request, response);
    else app(request, response);
  };

  return (request, response) => {
    const admitted = () => serve(request, response);
    if (!rateLimit.binds(request)) admitted();
    else rateLimit.admit(request, response).then(admitted, (error: unknown) => refuse(response, error));
  };
}
