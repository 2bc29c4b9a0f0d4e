import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Shapes } from "../api";
import { tell } from "../calls";
import { t } from "../language";
import { useKept } from "../state";

interface ButtonProps {
  run: () => unknown;
  kind?: "primary" | "danger" | "quiet";
  disabled?: boolean;
  label?: string;
  children: ComponentChildren;
}

// After an action the next task's button often moves in under the finger.
let lastAction: { button: Element; x: number; y: number; until: number } | undefined;

function isMeantForTheLast(event: MouseEvent): boolean {
  const button = event.currentTarget as Element;
  return (
    lastAction !== undefined &&
    event.detail > 0 &&
    performance.now() < lastAction.until &&
    button !== lastAction.button &&
    button.textContent === lastAction.button.textContent &&
    Math.hypot(event.clientX - lastAction.x, event.clientY - lastAction.y) < 20
  );
}

/** It takes no second tap while the first is under way, and no double click. */
export function Button({ run, kind, disabled, label, children }: ButtonProps): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const isRunning = useRef(false);
  const press = async (event: MouseEvent) => {
    if (isRunning.current || event.detail > 1 || isMeantForTheLast(event)) return;
    isRunning.current = true;
    setBusy(true);
    try {
      const action = {
        button: event.currentTarget as Element,
        x: event.clientX,
        y: event.clientY,
        until: Infinity,
      };
      const outcome = run();
      if (outcome instanceof Promise) {
        lastAction = action;
        await outcome.finally(() => (action.until = performance.now() + 1500));
      }
    } finally {
      isRunning.current = false;
      setBusy(false);
    }
  };
  return (
    <button
      type="button"
      class={kind}
      disabled={disabled}
      aria-busy={isBusy}
      aria-label={label}
      title={label}
      onClick={(event) => void press(event)}
    >
      {children}
    </button>
  );
}

interface ComposerProps {
  /** The draft is kept under this. */
  name: string;
  label: string;
  action: string;
  /** The draft goes unless this gives undefined. */
  send: (text: string) => Promise<unknown>;
  initial?: string;
  mayBeEmpty?: boolean;
  hasFocus?: boolean;
}

export const hasDraft = (name: string): boolean => localStorage.getItem(`draft ${name}`) !== null;

export function Composer({
  name,
  label,
  action,
  send,
  initial = "",
  mayBeEmpty,
  hasFocus,
}: ComposerProps): JSX.Element {
  const [text, setText, textNow] = useKept(`draft ${name}`, initial);
  const submit = async () => {
    if (!mayBeEmpty && !text.trim()) return;
    if ((await send(text)) === undefined) return;
    // What was typed meanwhile stays.
    const typed = textNow();
    if (typed.startsWith(text)) setText(typed.slice(text.length).trimStart() || initial);
  };
  const wasFocused = useRef(!hasFocus);
  return (
    <div class="composer">
      <textarea
        rows={2}
        aria-label={label}
        placeholder={label}
        value={text}
        ref={(box) => {
          if (box && !wasFocused.current) box.focus();
          wasFocused.current = true;
        }}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) void submit();
        }}
      />
      <Button kind={mayBeEmpty ? undefined : "primary"} disabled={!mayBeEmpty && !text.trim()} run={submit}>
        {action}
      </Button>
    </div>
  );
}

export function Field(props: {
  label: string;
  value: string;
  set: (value: string) => void;
  hint?: string;
  list?: string;
}): JSX.Element {
  return (
    <label class="field">
      <span>{props.label}</span>
      <input
        value={props.value}
        placeholder={props.hint}
        list={props.list}
        onInput={(event) => props.set(event.currentTarget.value)}
      />
    </label>
  );
}

export function Panel(props: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="panel">
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Trouble({ error }: { error: string | null | undefined }): JSX.Element | null {
  return error ? <p class="note bad">{error}</p> : null;
}

export function Status({ task }: { task: Shapes["Task"] }): JSX.Element {
  return <span class={`status ${task.status}`}>{task.result_title ?? task.status_title}</span>;
}

export function Command({ line }: { line: string }): JSX.Element {
  const copy = () => navigator.clipboard.writeText(line).then(() => tell(t("Copied.")));
  return (
    <div class="command">
      <code>{line}</code>
      <Button kind="quiet" run={copy}>
        {t("Copy")}
      </Button>
    </div>
  );
}
