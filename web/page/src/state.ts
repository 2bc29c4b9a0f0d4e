import { useEffect, useState } from "preact/hooks";

/** A value that several components show. */
export class Shared<Value> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value;
    this.listeners.forEach((listener) => listener());
  }

  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useShared<Value>(shared: Shared<Value>): Value {
  const [, setSeen] = useState(() => shared.value);
  useEffect(() => {
    const look = () => setSeen(() => shared.value);
    look();
    return shared.listen(look);
  }, [shared]);
  return shared.value;
}

/** It changes whenever something kept does, in this tab or another. */
const keptRevision = new Shared(0);
addEventListener("storage", () => keptRevision.set(keptRevision.value + 1));

/** State that outlasts a reload. The third of the result reads it anew, for use after a wait. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void, () => Value] {
  useShared(keptRevision);
  const read = () => (JSON.parse(localStorage.getItem(name) ?? "null") ?? initial) as Value;
  const keep = (next: Value) => {
    if (JSON.stringify(next) === JSON.stringify(initial)) {
      localStorage.removeItem(name);
    } else {
      localStorage.setItem(name, JSON.stringify(next));
    }
    keptRevision.set(keptRevision.value + 1);
  };
  return [read(), keep, read];
}
