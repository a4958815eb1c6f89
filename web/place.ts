// Where the user is. It lives in the URL's fragment, which needs nothing of the server or of a proxy before it.
import { useEffect } from "preact/hooks";
import { type Query, withQuery } from "./api.js";
import { Shared } from "./shared.js";

export interface Place {
  parts: string[];
  query: Partial<Record<string, string>>;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function current(): Place {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return {
    parts: path.split("/").filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

export const place = new Shared(current());
addEventListener("hashchange", () => place.set(current()));

export const linkTo = (parts: string[], query?: Query): string =>
  withQuery(`#/${parts.map(encodeURIComponent).join("/")}`, query);

/** This page, with some of its parameters changed. */
export const linkWith = (query: Query): string => linkTo(place.value.parts, { ...place.value.query, ...query });

/** Goes there without a step for the Back button. */
export function replace(link: string): void {
  history.replaceState(null, "", link);
  place.set(current());
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · bridgeflow`), [title]);
}
