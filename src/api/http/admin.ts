import { createHash, timingSafeEqual } from "node:crypto";
import type { Request, RequestHandler } from "express";
import type { Settings } from "../../runtime/settings.js";
import { HttpError } from "./errors.js";

const digest = (text: string) => createHash("sha256").update(text).digest();

export const bearerOf = ({ headers }: Request): string =>
  /^bearer\s+(.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";

export const isToken = (offered: string, token: string | undefined): boolean =>
  token !== undefined && timingSafeEqual(digest(offered), digest(token));

export const unauthorized = (message: string) => new HttpError(401, message, { "www-authenticate": "Bearer" });

export type NarrowToken = "BITCOIN_RELAYER_TOKEN";

export const requireToken =
  (settings: Settings, narrow?: NarrowToken): RequestHandler =>
  (request, _, next) => {
    const names = [...(narrow ? [narrow] : []), "ADMIN_TOKEN" as const];
    const either = names.join(" or ");
    if (!names.some((name) => settings[name])) {
      throw new HttpError(403, `The operator's routes are off. Set ${either} to turn them on.`);
    }
    if (!names.some((name) => isToken(bearerOf(request), settings[name]))) {
      throw unauthorized(`Send ${either} as "Authorization: Bearer <token>".`);
    }
    next();
  };
