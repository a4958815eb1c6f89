import { isIP } from "node:net";
import { unescape } from "node:querystring";
import { messageOf } from "../model/fault.js";
import { oneLine } from "../model/text.js";

const secrets = new Set<string>();

/** What may be shown of a URL. Providers put keys in the path, the query and even the subdomain. */
export function siteOf(url: string): string {
  const { hostname, port } = new URL(url);
  const site = isIP(hostname) ? hostname : hostname.split(".").slice(-2).join(".");
  return port ? `${site}:${port}` : site;
}

/** Keeps the parts of a configured URL that could be a key out of all that `redact` returns. */
export function guardUrl(url: string): void {
  const { username, password, hostname, pathname, searchParams } = new URL(url);
  const parts = [username, ...hostname.split(".").slice(0, -2), ...pathname.split("/"), ...searchParams.values()];
  for (const part of [password, ...parts.filter((text) => text.length >= 8 && !/^[a-z-]{8,15}$/.test(text))]) {
    if (part) secrets.add(part).add(unescape(part));
  }
}

/** Keeps a key that travels in a header out of all that `redact` returns. */
export const guard = (secret: string): void => void secrets.add(secret);

export function redact(text: string): string {
  let safe = text.replace(/\b[a-z]+:\/\/[^\s"'<>]+/gi, (url) => (URL.canParse(url) ? siteOf(url) : "…"));
  for (const secret of secrets) safe = safe.replaceAll(secret, "…");
  return safe;
}

/** Any error as one line that may be logged, stored and shown. */
export const explain = (error: unknown): string => oneLine(redact(messageOf(error)), 500);
