import { unique } from "../../model/collections.js";
import type { Batch, Bookmark, Entry, Excerpt, Listed, Shelf } from "../../model/listing.js";
import { contains, gaps, type Range, type Ranges, union } from "../../model/ranges.js";

/** For the commands that store nothing, and that must ask the API itself. */
export class MemoryShelf implements Shelf {
  readonly #listed = new Map<number, Ranges>();
  readonly #entries = new Map<string, Entry>();
  readonly #bookmarks = new Map<number, Bookmark>();

  listed(): Promise<Listed> {
    return Promise.resolve(this.#listed);
  }

  put({ entries, marks, bookmark }: Batch): Promise<void> {
    for (const entry of entries) this.#entries.set(entry.id, entry);
    for (const { age, range } of marks) this.#listed.set(age, union([...(this.#listed.get(age) ?? []), range]));
    if (bookmark) this.#bookmarks.set(bookmark.position, bookmark);
    return Promise.resolve();
  }

  get(chain: string, range: Range): Promise<Excerpt> {
    const entries = [...this.#entries.values()].filter(({ position }) => contains(range, position));
    const found = entries.flatMap(({ position, byChain }) => {
      const findings = byChain.get(chain);
      return findings ? { position, findings } : [];
    });
    const occupied = unique(entries.map(({ position }) => position));
    return Promise.resolve({ listed: new Map(this.#listed), found, occupied });
  }

  bookmarks(position: number): Promise<Bookmark[]> {
    const after = [...this.#bookmarks.values()].filter((bookmark) => bookmark.position >= position);
    return Promise.resolve(after.sort((a, b) => a.position - b.position));
  }

  dropBookmarks(asOf: number): Promise<void> {
    for (const [position, bookmark] of this.#bookmarks) if (bookmark.asOf <= asOf) this.#bookmarks.delete(position);
    return Promise.resolve();
  }

  forget(range: Range): Promise<void> {
    for (const [age, ranges] of this.#listed) {
      this.#listed.set(
        age,
        ranges.flatMap((kept) => gaps(kept, [range])),
      );
    }
    return this.dropBookmarks(Infinity);
  }
}
