import type { ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import type { Request } from "express";
import { z } from "zod";
import type { Settings } from "../../runtime/settings.js";
import type { Context } from "../context.js";
import type { NarrowToken } from "./admin.js";
import type { Quota } from "./rate-limit.js";

export type Headers = Readonly<Record<string, string>>;

/** A body with a status or headers of its own. */
export class Reply<Body> {
  constructor(
    readonly body: Body,
    readonly options: { status?: number; headers?: Headers } = {},
  ) {}
}

/** A body that is not JSON. */
export class Content {
  constructor(
    readonly type: string,
    readonly data: string | Readable,
  ) {}
}

/** An answer with no end, which takes the connection over. */
export class Live {
  constructor(readonly begin: (response: ServerResponse) => void) {}
}

type Outcome<Body> = Body | Reply<Body | Content> | Content | Live;

export interface Call {
  request: Request;
  /** Who the route's `authorize` found it to be. */
  caller?: string;
}

export interface Route<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  method?: "get" | "post" | "put" | "patch" | "delete";
  /** In Express's spelling, such as `/bridge/:id`. */
  path: string;
  summary: string;
  description?: string;
  /** The path's parameters and the rest, from the JSON body where the method has one, and else from the query. */
  input: Input;
  output: Output;
  /** Other spellings of parameters, and the names that they stand for. */
  aliases?: Readonly<Record<string, string>>;
  /** Parameters that are taken as they were sent, line ends and all. Their schemas limit their length. */
  verbatim?: readonly string[];
  /** The most that its body may hold, if not 16 kB. */
  bodyBytes?: number;
  /** The body is not an object of parameters, but the value of this one. */
  bodyAs?: string;
  /** A limit for each caller, beside the one on all routes. */
  quota?: (settings: Settings) => Quota;
  /** The status of success, if not 200, and the media type, if not JSON. */
  status?: number;
  mediaType?: string;
  /** The answer depends only on the URL, the stored transfers and the hour, so it is kept until one of them changes. */
  cached?: boolean;
  /** It is answered however busy the API is, as a health check must be. */
  vital?: boolean;
  /** It needs ADMIN_TOKEN. */
  admin?: boolean;
  /** With `admin`: a narrower token that opens it too. */
  alsoFor?: NarrowToken;
  /** Checks another credential, before the input. It throws to refuse, and may name the caller. */
  authorize?: (request: Request, context: Context) => Promise<string | undefined> | undefined;
  answer(
    input: z.output<Input>,
    context: Context,
    call: Call,
  ): Outcome<z.input<Output>> | Promise<Outcome<z.input<Output>>>;
}

/** Declares a route. Its schemas check requests, type its answer and make its page in the reference. */
export const route = <Input extends z.ZodObject, Output extends z.ZodType>(declared: Route<Input, Output>): Route =>
  declared;

export const hasBody = ({ method }: Route): boolean => method === "post" || method === "put" || method === "patch";

export const nothing = z.strictObject({});
