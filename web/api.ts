import { useEffect, useRef, useState } from "preact/hooks";
import type { List } from "./shapes.js";
import { Shared } from "./shared.js";

export type Query = Record<string, string | number | boolean | undefined>;

/** In memory only: a reload forgets it. */
export const adminToken = new Shared<string | undefined>(undefined);
/** The demo says so in every reply. */
export const isGenerated = new Shared(false);
/** Counts the changes that this page has made, so that all that it shows is read again. */
const changes = new Shared(0);

const TIMEOUT_MS = 35_000;
const RETRY_MS = 3000;

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length > 0
    ? `${path}?${String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])))}`
    : path;
}

interface Call {
  method?: "POST" | "PATCH" | "DELETE";
  body?: object;
  token?: string;
  signal?: AbortSignal;
}

/** Paths are relative, so that the console works under any base path. An error's message is for people. */
export async function call<T>(path: string, { method, body, token, signal }: Call = {}): Promise<T> {
  const reply = await fetch(path, {
    method,
    body: body && JSON.stringify(body),
    headers: token ? { authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
  }).catch(() => undefined);
  const answer = (await reply?.json().catch(() => undefined)) as { message?: string } | undefined;
  if (!reply || !answer) throw new Error("The API does not answer.");
  isGenerated.set(reply.headers.get("x-bridgeflow-data") === "generated");
  if (!reply.ok) throw new Error(answer.message ?? `The API answered ${reply.status}.`, { cause: reply.status });
  return answer as T;
}

/** An operator's request. */
export async function change<T>(method: Call["method"], path: string, body?: object): Promise<T> {
  const answer = await call<T>(path, { method, body, token: adminToken.value });
  changes.set(changes.value + 1);
  return answer;
}

async function allPages(path: string, options: Call): Promise<List<unknown>> {
  let page = await call<List<unknown>>(path, options);
  let { data } = page;
  while (page.nextCursor) {
    page = await call(`${path}&cursor=${page.nextCursor}`, options);
    data = data.concat(page.data);
  }
  return { data };
}

export interface Loading<T> {
  /** The last answer, which outlives a later error. */
  value?: T;
  error?: Error;
}

interface Polling {
  everySeconds?: number;
  token?: string;
  /** Follows the cursors to the end. The path must have a query. */
  whole?: boolean;
}

/** Reads a route now, and again and again while the page is visible. */
export function useApi<T>(path: string, { everySeconds = 15, token, whole }: Polling = {}) {
  const [state, setState] = useState<Loading<T> & { path?: string }>({});
  const hurry = useRef<() => void>(undefined);
  const changeCount = changes.use();
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer: number | undefined;
    let isReading = false;
    async function read() {
      // A read under way is left to finish, or a busy feed could cut every one short.
      if (isReading) return;
      isReading = true;
      clearTimeout(timer);
      const outcome = await (whole ? allPages : call)(path, { token, signal }).then(
        (value) => ({ value: value as T, error: undefined }),
        (error: unknown) => ({ error: error as Error }),
      );
      isReading = false;
      if (signal.aborted) return;
      setState((before) => ({ ...(before.path === path && before), ...outcome, path }));
      timer = setTimeout(readIfVisible, outcome.error ? RETRY_MS : everySeconds * 1000);
    }
    function readIfVisible() {
      if (document.hidden) document.addEventListener("visibilitychange", readIfVisible, { once: true, signal });
      else void read();
    }
    hurry.current = readIfVisible;
    void read();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, token, changeCount]);
  const loading: Loading<T> = state.path === path ? state : {};
  return { ...loading, reload: () => hurry.current?.() };
}

/** The same load, with its answer reshaped. */
export const shaped = <T, U>({ value, error }: Loading<T>, shape: (value: T) => U): Loading<U> => ({
  value: value && shape(value),
  error,
});
