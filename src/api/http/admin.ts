import { createHash, timingSafeEqual } from "node:crypto";
import type { RequestHandler } from "express";
import { HttpError } from "./errors.js";

const digest = (text: string) => createHash("sha256").update(text).digest();

export const requireToken =
  (token: string | undefined): RequestHandler =>
  (request, _, next) => {
    if (!token) throw new HttpError(403, "The operator's routes are off. Set ADMIN_TOKEN to turn them on.");
    const offered = /^bearer\s+(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (!timingSafeEqual(digest(offered), digest(token))) {
      throw new HttpError(401, 'Send ADMIN_TOKEN as "Authorization: Bearer <token>".', {
        "www-authenticate": "Bearer",
      });
    }
    next();
  };
