import { useEffect, useMemo } from "preact/hooks";

import type { Failure } from "../api/transport";
import { Cell, useCell } from "./cell";
import { asFailure } from "./failure";

export interface Resource<T> {
  value?: T | undefined;
  failure?: Failure;
}

/** One request at a time. A failure keeps the value that there was. */
class Loader<T> extends Cell<Resource<T>> {
  private isLoading = false;
  private isWanted = false;

  constructor(private readonly load: () => Promise<T>) {
    super({});
  }

  async reload(): Promise<void> {
    this.isWanted = true;
    if (this.isLoading) return;

    this.isLoading = true;
    while (this.isWanted) {
      this.isWanted = false;
      try {
        this.set({ value: await this.load() });
      } catch (error) {
        this.set({ value: this.value.value, failure: asFailure(error) });
      }
    }
    this.isLoading = false;
  }
}

/** `key` names what `load` fetches. A new key starts from nothing; a new trigger keeps the old value meanwhile. */
export function useResource<T>(key: string, load: () => Promise<T>, triggers: unknown[]): Resource<T> {
  const loader = useMemo(() => new Loader(load), [key]);
  useEffect(() => void loader.reload(), [loader, ...triggers]);
  return useCell(loader);
}
