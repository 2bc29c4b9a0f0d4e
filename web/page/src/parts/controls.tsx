import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Shapes } from "../api";
import { tell } from "../calls";
import { t } from "../language";
import { useKept } from "../shared";

interface ButtonProps {
  run: () => unknown;
  kind?: "primary" | "danger" | "quiet";
  disabled?: boolean;
  label?: string;
  children: ComponentChildren;
}

/** It takes no second tap while the first is under way, and no double click. */
export function Button({ run, kind, disabled, label, children }: ButtonProps): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const isRunning = useRef(false);
  const press = async (event: MouseEvent) => {
    if (isRunning.current || event.detail > 1) return;
    isRunning.current = true;
    setBusy(true);
    try {
      await run();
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

export function Composer({
  name,
  label,
  action,
  send,
  initial = "",
  mayBeEmpty,
  hasFocus,
}: ComposerProps): JSX.Element {
  const [text, setText] = useKept(`draft ${name}`, initial);
  const submit = async () => {
    if ((mayBeEmpty || text.trim()) && (await send(text)) !== undefined) setText(initial);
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
