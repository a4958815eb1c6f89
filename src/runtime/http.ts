import { isAscii } from "node:buffer";
import { unescape } from "node:querystring";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { Agent, request } from "undici";

const MAX_REPLY_BYTES = 64 << 20;

const dispatcher = new Agent({ maxResponseSize: MAX_REPLY_BYTES, connect: { timeout: 5000 } });

export interface Reply {
  status: number;
  text: string;
  bytes: Buffer | undefined;
  retryAfterMs: number | undefined;
}

export function retryAfter(header: unknown): number | undefined {
  if (typeof header !== "string") return undefined;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : undefined;
}

/** The header for a URL's user name and password, which undici does not send. */
export function authorizationOf(url: string): string | undefined {
  const { username, password } = new URL(url);
  return username || password
    ? `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}`
    : undefined;
}

/** Buffers for replies. V8 collects its whole heap for every 64 MB of buffers that outlive a moment. */
const spare: Buffer[] = [];
const MOST_SPARE = 8;

/** Hands `use` a body's bytes, which are another reply's once it returns. */
async function withBytes<T>(body: AsyncIterable<Buffer>, use: (bytes: Buffer) => Promise<T>): Promise<T> {
  let buffer = spare.pop() ?? Buffer.allocUnsafe(0);
  let length = 0;
  for await (const chunk of body) {
    if (length + chunk.length > buffer.length) buffer = Buffer.concat([buffer], 2 * (length + chunk.length));
    length += chunk.copy(buffer, length);
  }
  const result = await use(buffer.subarray(0, length));
  if (spare.length < MOST_SPARE) spare.push(buffer);
  return result;
}

interface Question {
  json?: unknown;
  headers?: Readonly<Record<string, string>>;
  /** For a reply that is not text. */
  keepsBytes?: boolean;
  /** Makes the reply's text, where it knows a cheaper way. It must not keep the bytes. */
  textOf?: (bytes: Buffer) => string | undefined;
  timeoutMs: number;
}

/** A GET, or a POST of `json`. It gives up on a server that is silent for `timeoutMs`, and follows no redirect. */
export async function ask(url: string, question: Question): Promise<Reply> {
  const { json, headers: own, keepsBytes, textOf, timeoutMs } = question;
  const { statusCode, headers, body } = await request(url, {
    dispatcher,
    method: json === undefined ? "GET" : "POST",
    body: json === undefined ? undefined : JSON.stringify(json),
    headers: {
      "content-type": "application/json",
      "accept-encoding": "gzip",
      "user-agent": "bridgeflow",
      authorization: authorizationOf(url),
      ...own,
    },
    headersTimeout: timeoutMs,
    bodyTimeout: timeoutMs,
  });
  return withBytes(body, async (sent) => {
    const isZipped = headers["content-encoding"] === "gzip";
    const bytes = isZipped ? await promisify(gunzip)(sent, { maxOutputLength: MAX_REPLY_BYTES }) : sent;
    // A large Latin-1 string is kept outside V8's heap.
    const text = textOf?.(bytes) ?? bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
    return {
      status: statusCode,
      text,
      bytes: keepsBytes ? Buffer.from(bytes) : undefined,
      retryAfterMs: retryAfter(headers["retry-after"]),
    };
  });
}

export const isOversized = (error: unknown): boolean =>
  ["UND_ERR_RES_EXCEEDED_MAX_SIZE", "ERR_BUFFER_TOO_LARGE"].includes((error as { code?: string }).code ?? "");

/** The reply's JSON, or undefined if it is anything else. */
export function jsonOf({ text }: Reply): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
