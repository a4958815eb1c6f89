import { createHash, timingSafeEqual } from "node:crypto";
import type { Request, RequestHandler } from "express";
import { HttpError } from "./errors.js";

const digest = (text: string) => createHash("sha256").update(text).digest();

export const bearerOf = ({ headers }: Request): string =>
  /^bearer\s+(.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";

export const isToken = (offered: string, token: string | undefined): boolean =>
  token !== undefined && timingSafeEqual(digest(offered), digest(token));

export const unauthorized = (message: string) => new HttpError(401, message, { "www-authenticate": "Bearer" });

export const requireToken =
  (token: string | undefined): RequestHandler =>
  (request, _, next) => {
    if (!token) throw new HttpError(403, "The operator's routes are off. Set ADMIN_TOKEN to turn them on.");
    if (!isToken(bearerOf(request), token)) throw unauthorized('Send ADMIN_TOKEN as "Authorization: Bearer <token>".');
    next();
  };
