import { headers } from "./api";
import { Shared } from "./state";

export type Connection = "live" | "lost" | "no key";

/** Goes up whenever what is shown may be out of date. */
export const revision = new Shared(0);
export const connection = new Shared<Connection>("live");
export const refresh = (): void => revision.set(revision.value + 1);

// A browser has only six connections to a server, so one tab holds the stream and tells the others.
const tabs = new BroadcastChannel("changes");

function take(state: Connection): void {
  connection.set(state);
  if (state === "live") refresh();
}

function hear(state: Connection): void {
  take(state);
  tabs.postMessage(state);
}

async function readStream(hidden: AbortSignal): Promise<Connection> {
  const silence = new AbortController();
  const expectHeartbeat = () => setTimeout(() => silence.abort(), 35_000);
  let timer = expectHeartbeat();
  try {
    const response = await fetch("/api/events", {
      headers: headers(),
      signal: AbortSignal.any([hidden, silence.signal]),
    });
    if (response.status === 401 || response.status === 429) return "no key";
    const reader = response.ok ? response.body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
    for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
      clearTimeout(timer);
      timer = expectHeartbeat();
      if (piece.value.trim() !== ":") hear("live");
    }
  } catch {
    // Whatever has broken it, the cure is to connect again.
  }
  clearTimeout(timer);
  return "lost";
}

async function keepListening(hidden: AbortSignal): Promise<void> {
  for (let state = await readStream(hidden); !hidden.aborted; state = await readStream(hidden)) {
    hear(state);
    if (state === "no key") return;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

/** A hidden tab holds no stream, and catches up when it is shown. */
export function watchForChanges(): void {
  let visit = new AbortController();
  const follow = () => {
    visit.abort();
    if (document.hidden) return;
    const { signal } = (visit = new AbortController());
    const listen = () => keepListening(signal);
    // There are no locks at an address that is neither https nor this machine's.
    void ("locks" in navigator ? navigator.locks.request("changes", { signal }, listen) : listen()).catch(
      () => null,
    );
  };
  tabs.onmessage = (event: MessageEvent<Connection>) => take(event.data);
  document.addEventListener("visibilitychange", () => {
    follow();
    refresh();
  });
  follow();
}
