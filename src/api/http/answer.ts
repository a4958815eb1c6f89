import { createHash } from "node:crypto";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Headers } from "./route.js";

export const JSON_TYPE = "application/json; charset=utf-8";
const WORTH_COMPRESSING = 1024;
const TAKES_GZIP = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i;

interface Encoded {
  headers: OutgoingHttpHeaders;
  body: Buffer;
}

/** A successful reply as bytes, with everything worked out that does not depend on who asks. */
export class Answer {
  readonly #etag: string;
  readonly #headers: Headers;
  readonly #plain: Encoded;
  #gzipped: Promise<Encoded> | undefined;

  constructor(type: string, text: string, headers: Headers) {
    const body = Buffer.from(text);
    // Weak, because both encodings share it.
    this.#etag = `W/"${createHash("sha1").update(body).digest("base64url")}"`;
    this.#headers = { ...headers, etag: this.#etag, vary: "Accept-Encoding", "cache-control": "public, max-age=1" };
    this.#plain = { body, headers: { ...this.#headers, "content-type": type, "content-length": body.length } };
  }

  get size(): number {
    return this.#plain.body.length;
  }

  send({ headers }: IncomingMessage, response: ServerResponse): void {
    const write = (encoded: Encoded) => response.writeHead(200, encoded.headers).end(encoded.body);
    const known = headers["if-none-match"];
    if (known === "*" || known?.includes(this.#etag.slice(2))) response.writeHead(304, this.#headers).end();
    else if (this.size < WORTH_COMPRESSING || !TAKES_GZIP.test(headers["accept-encoding"] ?? "")) write(this.#plain);
    else (this.#gzipped ??= this.#compress()).then(write, () => response.destroy());
  }

  async #compress(): Promise<Encoded> {
    const body = await promisify(gzip)(this.#plain.body);
    return { body, headers: { ...this.#plain.headers, "content-encoding": "gzip", "content-length": body.length } };
  }
}
