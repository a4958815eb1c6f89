import { readFile } from "node:fs/promises";
import { z } from "zod";
import { Content, Reply, route } from "./http/route.js";

const BUILT = new URL(import.meta.url.endsWith(".ts") ? "../../dist/web/" : "../../web/", import.meta.url);

/** The browser itself keeps the console from contacting another host, and from making markup out of text. */
const POLICY = [
  "default-src 'none'",
  ...["script-src", "style-src", "img-src", "connect-src"].map((kind) => `${kind} 'self'`),
  ...["base-uri", "form-action", "frame-ancestors", "trusted-types"].map((kind) => `${kind} 'none'`),
  "require-trusted-types-for 'script'",
].join("; ");

const file = (name: string, type: string, path = `/console/${name}`) =>
  route({
    path,
    summary: "Part of the console",
    // Not strict: chat programs add parameters to the links that people share.
    input: z.object({}),
    output: z.string(),
    vital: true,
    answer: async () =>
      new Reply(new Content(`${type}; charset=utf-8`, await readFile(new URL(name, BUILT), "utf8")), {
        headers: { "content-security-policy": POLICY, "referrer-policy": "no-referrer" },
      }),
  });

/** The web console. It loads without the database, in order to say that the database is down. */
export const consoleRoutes = [
  file("index.html", "text/html", "/"),
  file("app.js", "text/javascript"),
  file("app.css", "text/css"),
  file("icon.svg", "image/svg+xml"),
];
