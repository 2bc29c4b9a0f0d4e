import { useEffect, useState } from "preact/hooks";
import { type Arguments, call, Failure, type Name, type Result } from "./api";
import { connection, refresh, revision } from "./changes";
import { Shared } from "./state";

export interface Toast {
  text: string;
  isBad: boolean;
}
export const toasts = new Shared<Toast[]>([]);
export const question = new Shared<{ text: string; answer: (yes: boolean) => void } | null>(null);

export function dismiss(toast: Toast): void {
  toasts.set(toasts.value.filter((each) => each !== toast));
}

/** Bad news stays until it is dismissed, or until the person does something else. */
export function tell(text: string | null, isBad = false): void {
  if (!text) return;
  const toast = { text, isBad };
  toasts.set([...toasts.value.filter((each) => each.text !== text).slice(-2), toast]);
  if (!isBad) setTimeout(() => dismiss(toast), 6000);
}

export function ask(text: string): Promise<boolean> {
  question.value?.answer(false);
  return new Promise<boolean>((answer) => question.set({ text, answer })).finally(() => {
    if (question.value?.text === text) question.set(null);
  });
}

export const newOnce = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

// The last call keeps its key until its answer has come, so that trying it again does nothing twice.
let unanswered: { identity: string; once: string } | undefined;

/**
 * Shows its notices or its refusal, and asks for any consent. Undefined unless it was done.
 * Whoever may try again after a reload keeps a `once` of their own.
 */
export async function act<N extends Name>(
  name: N,
  given: Arguments<N>,
  { consents = [], once: kept }: { consents?: string[]; once?: string } = {},
): Promise<Result<N> | undefined> {
  const identity = JSON.stringify([name, given]);
  const once = kept ?? (unanswered?.identity === identity ? unanswered.once : newOnce());
  unanswered = { identity, once };
  toasts.set(toasts.value.filter((toast) => !toast.isBad));
  try {
    const { result, notices } = await call(name, { ...given, consents }, once);
    unanswered = undefined;
    notices.forEach((notice) => tell(notice));
    return result;
  } catch (error) {
    if (error instanceof Failure && error.consent) {
      return (await ask(error.message))
        ? await act(name, given, { consents: [...consents, error.consent], once })
        : undefined;
    }
    tell((error as Error).message, true);
    return undefined;
  } finally {
    refresh();
  }
}

interface Reading {
  /** For what is slow, or changes only when its arguments do. */
  once?: boolean;
  /** It is read again whenever this differs, while what was read before stays in view. */
  version?: string;
  /** Milliseconds, for what changes with no write to the store. */
  every?: number | undefined;
}

/** Reads again after each change, one request at a time. With null arguments it reads nothing. */
export function useQuery<N extends Name>(
  name: N,
  given: Arguments<N> | null,
  reading: Reading = {},
): { data?: Result<N>; error?: string; isOld?: boolean } {
  const identity = JSON.stringify(given);
  const [state, setState] = useState<{ identity?: string; data?: Result<N>; error?: string }>({});
  useEffect(() => {
    if (given === null) return undefined;
    const progress = { isWanted: true, isReading: false, isStale: false, isRead: false };
    const read = async () => {
      progress.isStale = progress.isReading;
      if (progress.isReading || document.hidden || (reading.once && progress.isRead)) return;
      progress.isReading = true;
      try {
        const data = (await call(name, given)).result;
        progress.isRead = true;
        if (progress.isWanted) setState({ identity, data });
      } catch (error) {
        const { status, message } = error as Failure;
        if (status === 401 || status === 429) connection.set("no key");
        if (status !== 0 && progress.isWanted) setState({ identity, error: message });
      }
      progress.isReading = false;
      if (progress.isStale && progress.isWanted) void read();
    };
    void read();
    const stopListening = revision.listen(() => void read());
    const timer = reading.every ? setInterval(() => void read(), reading.every) : undefined;
    return () => {
      progress.isWanted = false;
      stopListening();
      clearInterval(timer);
    };
  }, [name, identity, reading.every, reading.version]);
  return given === null ? {} : { ...state, isOld: state.identity !== identity };
}
