import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Shapes } from "./api";
import { act, dismiss, question, toasts, useQuery } from "./calls";
import { connection } from "./changes";
import { type Phrase, t, timeOf } from "./language";
import { Button, Command, Empty } from "./parts/controls";
import { useShared } from "./state";
import { Inbox } from "./views/Inbox";
import { Morning } from "./views/Morning";
import { Queue } from "./views/Queue";
import { Gauge, Quota } from "./views/Quota";
import { Sessions } from "./views/Sessions";
import { Settings } from "./views/Settings";
import { Task } from "./views/Task";

// Each with its title and the outline of its icon.
const views: [string, Phrase, string][] = [
  ["queue", "Queue", "M4 6h16M4 12h12M4 18h8"],
  ["inbox", "Inbox", "M4 13l2-8h12l2 8v6H4zM4 13h5l1 2h4l1-2h5"],
  ["morning", "Morning", "M3 18h18M7 18a5 5 0 0 1 10 0M12 6v3M4.5 10.5l2 2M19.5 10.5l-2 2"],
  ["quota", "Quota", "M6 19v-6M12 19V5M18 19v-9"],
  ["sessions", "Sessions", "M4 5h16v11H10l-4 4v-4H4z"],
  ["settings", "Settings", "M4 8h9M17 8h3M4 16h3M11 16h9M15 5v6M9 13v6"],
];

function View({ route, status }: { route: string[]; status?: Shapes["Status"] }): JSX.Element {
  const [view, first, second] = route;
  switch (view) {
    case "task":
      return <Task key={first} id={Number(first)} />;
    case "inbox":
      return <Inbox task={second ? Number(second) : undefined} />;
    case "morning":
      return <Morning />;
    case "quota":
      return <Quota status={status} />;
    case "sessions":
      return <Sessions session={first} />;
    case "settings":
      return <Settings />;
    default:
      return <Queue canPause={Boolean(status?.broker.running && !status.broker.paused)} />;
  }
}

function Banners({ status }: { status: Shapes["Status"] }): JSX.Element {
  const { stopped, paused, running } = status.broker;
  const isDown = stopped || (!running && Boolean(status.counts.queued));
  return (
    <>
      {isDown && (
        <p class="note warning banner">
          {t("The queue is stopped.")} <Button run={() => act("start", {})}>{t("Start")}</Button>
        </p>
      )}
      {!isDown && paused && (
        <p class="note warning banner">
          {t("The queue is paused.")} <Button run={() => act("unpause", {})}>{t("Resume")}</Button>
        </p>
      )}
      {status.accounts.flatMap((account) =>
        account.holds.map((hold) => (
          <p class="note warning banner">
            {account.name}: {hold.reason} · {t("next try {}", timeOf(hold.next_try))}
            <Button run={() => act("probe", {})}>{t("Try now")}</Button>
          </p>
        )),
      )}
    </>
  );
}

function Question(): JSX.Element | null {
  const asked = useShared(question);
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), [asked]);
  return (
    asked && (
      <dialog ref={dialog} aria-labelledby="question" onCancel={() => asked.answer(false)}>
        <p id="question">{asked.text}</p>
        <div class="actions">
          <span class="grow" />
          <Button run={() => asked.answer(false)}>{t("No")}</Button>
          <Button kind="primary" run={() => asked.answer(true)}>
            {t("Yes")}
          </Button>
        </div>
      </dialog>
    )
  );
}

function Toasts(): JSX.Element {
  return (
    <div class="toasts" role="status">
      {useShared(toasts).map((toast) => (
        <button
          type="button"
          key={toast.text}
          class={toast.isBad ? "bad" : undefined}
          onClick={() => dismiss(toast)}
        >
          {toast.text}
        </button>
      ))}
    </div>
  );
}

// Only keys that move, so that a stray one changes nothing.
function onShortcut(event: KeyboardEvent): void {
  if (
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    (event.target as Element).closest("input, textarea, select, dialog")
  )
    return;
  const view = views[Number(event.key) - 1];
  const field = { a: "prompt", "/": "filter" }[event.key];
  if (view) location.hash = `#/${view[0]}`;
  if (field) {
    event.preventDefault();
    const focus = () => document.getElementById(field)?.focus();
    if (!document.getElementById(field)) {
      addEventListener("hashchange", () => setTimeout(focus), { once: true });
      location.hash = "#/queue";
    }
    focus();
  }
}

function Shell(): JSX.Element {
  const [{ hash, visit }, setPlace] = useState({ hash: location.hash, visit: 0 });
  const status = useQuery("status", {}, { every: 60_000 }).data;
  const isLost = useShared(connection) === "lost";
  useEffect(() => {
    const follow = () => setPlace((last) => ({ hash: location.hash, visit: last.visit + 1 }));
    if (location.hash !== hash) follow();
    addEventListener("hashchange", follow);
    addEventListener("keydown", onShortcut);
    return () => (removeEventListener("hashchange", follow), removeEventListener("keydown", onShortcut));
  }, []);
  const route = hash.slice(2).split("/");
  const [current, title] = views.find(([name]) => name === route[0]) ?? ["queue", "Queue"];
  document.title = `${status?.inbox ? `(${status.inbox}) ` : ""}${t(title)} · cmdq`;
  const account = status?.accounts[0];
  return (
    <>
      <nav aria-label="cmdq">
        <span class="brand">
          <img src="/icon.svg" alt="" /> cmdq
        </span>
        {views.map(([name, label, outline]) => (
          <a key={name} href={`#/${name}`} aria-current={name === current ? "page" : undefined}>
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <path d={outline} />
            </svg>
            <span>{t(label)}</span>
            {name === "inbox" && Boolean(status?.inbox) && <span class="count urgent">{status?.inbox}</span>}
          </a>
        ))}
        <div class="gauges">
          {account && (
            <Gauge name={t("5 hours")} window={account.five_hour} ceiling={account.ceilings.five_hour} />
          )}
          {account && (
            <Gauge name={t("Week")} window={account.seven_day} ceiling={account.ceilings.seven_day} />
          )}
        </div>
      </nav>
      <main>
        <h1 class="unseen">{t(title)}</h1>
        {isLost && (
          <p class="note bad banner" role="alert">
            {t("The connection is lost, so this may be out of date. Trying again…")}
          </p>
        )}
        {status && <Banners status={status} />}
        <View key={current === "inbox" ? visit : 0} route={route} status={status} />
      </main>
    </>
  );
}

export function App(): JSX.Element {
  return (
    <>
      {useShared(connection) === "no key" ? (
        <main class="narrow">
          <h1 class="brand">cmdq</h1>
          <Empty title={t("This browser has no key.")}>
            {t("Run the first of these on your computer or, for a phone, the second.")}
          </Empty>
          <Command line="cmdq web" />
          <Command line="cmdq web pair" />
        </main>
      ) : (
        <Shell />
      )}
      <Question />
      <Toasts />
    </>
  );
}
