import { z } from "zod";
import { errorShape } from "../http/errors.js";
import { hasBody, type Route } from "../http/route.js";

export interface Section {
  name: string;
  description: string;
  routes: readonly Route[];
}

type Schema = z.core.JSONSchema.JSONSchema;

function schemaOf(shape: z.ZodType, io: "input" | "output"): Schema {
  const override = ({ jsonSchema }: { jsonSchema: Schema }) => {
    // Noise that zod adds: the bounds of a safe integer, and a long pattern for what `format` says.
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    if (jsonSchema.format === "date-time") delete jsonSchema.pattern;
  };
  return { ...z.toJSONSchema(shape, { io, override }), $schema: undefined };
}

const PARAMETER = /:(\w+)/g;

function operationOf(route: Route, tag: string) {
  const inPath = Array.from(route.path.matchAll(PARAMETER), ([, name]) => name);
  const fields = Object.entries(route.input.shape as Record<string, z.ZodType>);
  const inBody = fields.filter(([name]) => hasBody(route) && !inPath.includes(name));
  const parameters = fields
    .filter((field) => !inBody.includes(field))
    .map(([name, field]) => {
      const { description, ...schema } = schemaOf(field, "input");
      const { success, data } = field.safeParse(undefined);
      const place = inPath.includes(name) ? "path" : "query";
      return { name, in: place, required: !success, description, schema: { ...schema, default: data }, explode: false };
    });
  const content = (schema: Schema, type = "application/json") => ({ content: { [type]: { schema } } });
  const body = inBody.find(([name]) => name === route.bodyAs)?.[1] ?? z.strictObject(Object.fromEntries(inBody));
  return {
    tags: [tag],
    summary: route.summary,
    description: route.description,
    security: route.admin || route.authorize ? [{ adminToken: [] }] : [],
    parameters,
    requestBody:
      inBody.length > 0 ? { required: !body.safeParse({}).success, ...content(schemaOf(body, "input")) } : undefined,
    responses: {
      [route.status ?? 200]: { description: "Success", ...content(schemaOf(route.output, "output"), route.mediaType) },
      default: { description: "An error", ...content({ $ref: "#/components/schemas/Error" }) },
    },
  };
}

export function openApiDocument(sections: readonly Section[]) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const { name, routes } of sections) {
    for (const route of routes) {
      (paths[route.path.replace(PARAMETER, "{$1}")] ??= {})[route.method ?? "get"] = operationOf(route, name);
    }
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "bridgeflow",
      version: "1",
      description:
        "Transfers and USD volumes of cross-chain bridges. " +
        "A **deposit** enters a bridge, and so leaves its chain. A **withdrawal** is paid out, and so arrives on it.",
    },
    // Beside this document, so that it holds under a base path.
    servers: [{ url: "." }],
    tags: sections.map(({ name, description }) => ({ name, description })),
    paths,
    components: {
      schemas: { Error: schemaOf(errorShape, "output") },
      securitySchemes: {
        adminToken: {
          type: "http",
          scheme: "bearer",
          description: "The setting ADMIN_TOKEN, or another that the route names.",
        },
      },
    },
  };
}
