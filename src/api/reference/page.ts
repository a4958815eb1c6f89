import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { z } from "zod";
import { Content, Reply, route, type Route } from "../http/route.js";
import { openApiDocument, type Section } from "./openapi.js";

/** Its links are relative, so that it works under a base path. */
const page = (folder: string) => `<!doctype html>
<html lang="en">
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>bridgeflow API</title>
  <link rel="icon" href="data:,">
  <link rel="stylesheet" href="${folder}swagger-ui.css">
  <div id="reference"></div>
  <script src="${folder}swagger-ui-bundle.js"></script>
  <script src="${folder}start.js"></script>
</html>`;

const START = `SwaggerUIBundle({
  url: new URL("../openapi.json", document.currentScript.src).href,
  dom_id: "#reference",
  deepLinking: true,
  tryItOutEnabled: true,
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
});`;

/** The browser itself keeps the page from contacting any other host. */
const POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

const bundled = (name: string) => readFile(createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`), "utf8");

const file = (path: string, type: string, read: (path: string) => string | Promise<string>) =>
  route({
    path,
    summary: "Part of the reference",
    // Not strict: chat programs add parameters to the links that people share.
    input: z.object({}),
    output: z.string(),
    answer: async (_input, _context, { request }) =>
      new Reply(new Content(`${type}; charset=utf-8`, await read(request.path)), {
        headers: { "content-security-policy": POLICY },
      }),
  });

/** The OpenAPI document of these sections, and a page to browse it. Neither needs the database. */
export function referenceRoutes(sections: readonly Section[]): Route[] {
  let document: string | undefined;
  return [
    file("/openapi.json", "application/json", () => (document ??= JSON.stringify(openApiDocument(sections)))),
    file("/docs", "text/html", (path) => page(path.endsWith("/") ? "" : "docs/")),
    file("/docs/start.js", "text/javascript", () => START),
    file("/docs/swagger-ui-bundle.js", "text/javascript", () => bundled("swagger-ui-bundle.js")),
    file("/docs/swagger-ui.css", "text/css", () => bundled("swagger-ui.css")),
  ];
}
