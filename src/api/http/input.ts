import type { Request } from "express";
import type { z } from "zod";
import { unique } from "../../model/collections.js";
import { InputError } from "../../model/fault.js";
import { suggestion } from "../../model/suggest.js";
import type { Route } from "./route.js";

const MAX_VALUE_LENGTH = 1000;

function queryOf({ originalUrl }: Request, { aliases = {} }: Route): [string, string][] {
  const query = new URLSearchParams(/\?.*/s.exec(originalUrl)?.[0]);
  return [...query].map(([name, value]) => [(Object.hasOwn(aliases, name) && aliases[name]) || name, value]);
}

function bodyOf(request: Request, { bodyAs }: Route): [string, unknown][] {
  if (bodyAs) return [[bodyAs, request.body ?? null]];
  const body: unknown = request.body ?? {};
  if (typeof body !== "object" || Array.isArray(body)) throw new InputError("The body must be a JSON object.");
  return Object.entries(body as object);
}

function complaint(issue: z.core.$ZodIssue, known: string[], given: Map<string, unknown>): string {
  if (issue.code === "unrecognized_keys") {
    const name = String(issue.keys[0]).slice(0, 64);
    const choices = known.length > 0 ? `This route takes ${known.join(", ")}.` : "This route takes none.";
    return `There is no parameter "${name}".${suggestion(name, known)} ${choices}`;
  }
  if (issue.path.length === 0) return issue.message;
  const name = String(issue.path[0]);
  return given.has(name) ? `${name} ${issue.message}.` : `${name} is required.`;
}

/** The request's parameters, checked. Spaces around a value are dropped, and an empty one is none but in a PATCH. */
export function readInput(request: Request, route: Route): Record<string, unknown> {
  const sent = [...Object.entries(request.params), ...queryOf(request, route), ...bodyOf(request, route)];
  const given = new Map<string, unknown>();
  for (const [name, raw] of sent) {
    const isLine = typeof raw === "string" && !route.verbatim?.includes(name);
    const value = isLine ? raw.trim() : raw;
    const refuse = (problem: string) => new InputError(`${name.slice(0, 64)} ${problem}.`);
    if ((value === "" || value === null) && route.method !== "patch") continue;
    if (given.has(name)) throw refuse("is given twice. Give it once");
    if (isLine && raw.trim().length > MAX_VALUE_LENGTH) {
      throw refuse(`must have at most ${MAX_VALUE_LENGTH} characters`);
    }
    if (isLine && /\p{Cc}/u.test(raw.trim())) throw refuse("must have no control characters");
    given.set(name, value);
  }
  const result = route.input.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const known = Object.keys(route.input.shape).filter((name) => !(name in request.params));
  throw new InputError(unique(result.error.issues.map((issue) => complaint(issue, known, given))).join(" "));
}
