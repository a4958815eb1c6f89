import { useLayoutEffect, useState } from "preact/hooks";

/** A value that any component can follow. */
export class Shared<T> {
  readonly #followers = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const tell of this.#followers) tell(value);
  }

  use(): T {
    const [value, tell] = useState(this.value);
    useLayoutEffect(() => {
      tell(this.value);
      this.#followers.add(tell);
      return () => void this.#followers.delete(tell);
    }, []);
    return value;
  }
}
