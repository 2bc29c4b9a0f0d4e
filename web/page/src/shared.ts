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

/** State that outlasts a reload. A component that changes `name` must be given a new key too. */
export function useKept<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(
    () => (JSON.parse(localStorage.getItem(name) ?? "null") ?? initial) as Value,
  );
  const keep = (next: Value) => {
    setValue(() => next);
    if (JSON.stringify(next) === JSON.stringify(initial)) {
      localStorage.removeItem(name);
    } else {
      localStorage.setItem(name, JSON.stringify(next));
    }
  };
  return [value, keep];
}
