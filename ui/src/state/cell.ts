import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, which are drawn again when it is replaced. */
export class Cell<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    this.current = value;
    for (const listener of [...this.listeners]) listener();
  }

  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [, setSeen] = useState(() => cell.value);
  useLayoutEffect(() => {
    const catchUp = () => setSeen(() => cell.value);
    catchUp();
    return cell.listen(catchUp);
  }, [cell]);
  return cell.value;
}
