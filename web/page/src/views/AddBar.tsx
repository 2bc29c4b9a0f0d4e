import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Shapes, toBase64 } from "../api";
import { act, newOnce, tell, useQuery } from "../calls";
import { nameOf, t } from "../language";
import { Button, Field } from "../parts/controls";
import { useKept } from "../state";
import { type Options, TaskOptions } from "./TaskOptions";

interface Draft {
  text: string;
  /** Where the server keeps what has been uploaded. */
  images: string[];
  files: string[];
  /** From its first sending on, so that it is added once, also across a reload. */
  once?: string;
}
const blank: Draft = { text: "", images: [], files: [] };

function markersFor(files: string[]): Shapes["Suggestion"][] {
  return files.map((file, index) => ({
    value: `[attach:${index + 1}] `,
    label: `[attach:${index + 1}]`,
    detail: nameOf(file),
    tag: null,
  }));
}

export function AddBar({ project }: { project: string }): JSX.Element {
  const [draft, setDraft, draftNow] = useKept("draft", blank);
  const [options, setOptions] = useKept<Options>("options", {});
  const [folder, setFolder] = useKept("folder", "");
  const [showsOptions, showOptions] = useState(false);
  const [cursor, setCursor] = useState<number>();
  const [chosen, choose] = useState(0);
  const box = useRef<HTMLTextAreaElement>(null);
  const [uploads, setUploads] = useState(0);
  const cursorToBe = useRef<number | undefined>(undefined);

  useLayoutEffect(() => {
    if (cursorToBe.current !== undefined)
      box.current?.setSelectionRange(cursorToBe.current, cursorToBe.current);
    cursorToBe.current = undefined;
  });

  const path = project || folder;
  const word =
    cursor === undefined ? "" : (/\S*$/.exec(draft.text.slice(Math.max(cursor - 300, 0), cursor))?.[0] ?? "");
  const found = useQuery("complete", path && /^[/@]/.test(word) ? { path, word } : null, { once: true });
  const folders = useQuery("complete", project ? null : { path: "~", word: folder, folder: true }, {
    once: true,
  }).data;
  const suggestions = (word === "#" ? markersFor(draft.files) : found.isOld ? [] : (found.data ?? [])).slice(
    0,
    8,
  );

  const accept = (suggestion: Shapes["Suggestion"]) => {
    const start = (cursor ?? 0) - word.length;
    setDraft({ ...draft, text: draft.text.slice(0, start) + suggestion.value + draft.text.slice(cursor) });
    setCursor((cursorToBe.current = start + suggestion.value.length));
    choose(0);
  };

  const upload = async (given: FileList | null | undefined) => {
    for (const file of [...(given ?? [])]) {
      if (file.size > 23 << 20) {
        tell(t("{} is too large to upload. Use `cmdq add --attach`.", file.name), true);
        continue;
      }
      setUploads((count) => count + 1);
      const saved = await toBase64(file)
        .then((data) => act("upload", { name: file.name, data }))
        .finally(() => setUploads((count) => count - 1));
      const { text, images, files } = draftNow();
      if (saved && /^image\/(png|jpeg|gif|webp)$/.test(file.type)) {
        setDraft({ text, files, images: [...images, saved.path] });
      } else if (saved) {
        const marker = `${/\S$/.test(text) ? " " : ""}[attach:${files.length + 1}] `;
        setDraft({ text: text + marker, images, files: [...files, saved.path] });
      }
    }
  };

  // The markers of the later files follow their new numbers.
  const drop = (gone: string) => {
    const number = draft.files.indexOf(gone) + 1 || Infinity;
    const renumber = (marker: string, digits: string) => {
      if (Number(digits) === number) return "";
      return Number(digits) > number ? `[attach:${Number(digits) - 1}]` : marker;
    };
    const without = (paths: string[]) => paths.filter((each) => each !== gone);
    setDraft({
      text: draft.text.replace(/\[attach:(\d+)\]/g, renumber),
      images: without(draft.images),
      files: without(draft.files),
    });
  };

  const cannotAdd = !draft.text.trim() || !path || uploads > 0;
  const add = async (todo: boolean) => {
    if (cannotAdd) return;
    const place = options.session_id || options.under ? {} : { path };
    const once = draftNow().once ?? newOnce();
    setDraft({ ...draft, once });
    const given = {
      ...options,
      ...place,
      prompt: draft.text,
      image: draft.images,
      attach: draft.files,
      todo,
    };
    const task = await act("add", given, { once });
    if (task) {
      setDraft(draftNow().text === draft.text ? blank : { ...draftNow(), once: undefined });
      setOptions({});
      tell(todo ? t("Added #{} to To Do.", task.id) : t("Queued #{}.", task.id));
    }
  };

  const onKey = (event: KeyboardEvent) => {
    const suggestion = suggestions[chosen % suggestions.length];
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      if (!event.repeat) void add(event.shiftKey);
    } else if (suggestion && (event.key === "Tab" || event.key === "Enter") && !event.shiftKey) {
      accept(suggestion);
    } else if (suggestion && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
      choose(chosen + (event.key === "ArrowDown" ? 1 : suggestions.length - 1));
    } else if (suggestion && event.key === "Escape") {
      setCursor(undefined);
    } else {
      return;
    }
    event.preventDefault();
  };

  const count = Object.values(options).filter(Boolean).length;
  return (
    <section
      class="panel add"
      aria-label={t("New task")}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        void upload(event.dataTransfer?.files);
      }}
    >
      <textarea
        id="prompt"
        ref={box}
        rows={2}
        value={draft.text}
        aria-label={t("What should the agent do?")}
        placeholder={t("What should the agent do?")}
        onInput={(event) => {
          setDraft({ ...draft, text: event.currentTarget.value });
          setCursor(event.currentTarget.selectionStart);
        }}
        onClick={() => setCursor(undefined)}
        onKeyDown={onKey}
        onPaste={(event) => void upload(event.clipboardData?.files)}
      />
      {suggestions.length > 0 && (
        <div class="suggestions">
          {suggestions.map((each, index) => (
            <button
              type="button"
              key={each.value}
              aria-current={index === chosen % suggestions.length}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => accept(each)}
            >
              <code>{each.label}</code> <span class="dim">{each.detail}</span>
            </button>
          ))}
        </div>
      )}
      {!project && (
        <>
          <Field label={t("Project folder")} hint="~/shop" list="folders" value={folder} set={setFolder} />
          <datalist id="folders">
            {folders?.map((each) => (
              <option key={each.value} value={each.value} />
            ))}
          </datalist>
        </>
      )}
      <div class="actions">
        <button
          type="button"
          class="quiet"
          aria-expanded={showsOptions}
          onClick={() => showOptions(!showsOptions)}
        >
          {t("Options")} {count > 0 && <span class="count">{count}</span>}
        </button>
        <label class="button quiet">
          {t("Attach")}
          <input
            type="file"
            multiple
            class="unseen"
            onChange={(event) => {
              void upload(event.currentTarget.files);
              event.currentTarget.value = ""; // Or the same file could not be chosen again.
            }}
          />
        </label>
        {uploads > 0 && (
          <span class="dim" role="status">
            {t("Uploading…")}
          </span>
        )}
        {[...draft.images, ...draft.files].map((each) => (
          <Button key={each} label={t("Remove {}", nameOf(each))} run={() => drop(each)}>
            {nameOf(each)} ×
          </Button>
        ))}
        <span class="actions last">
          <Button disabled={cannotAdd} run={() => add(true)}>
            {t("To Do")}
          </Button>
          <Button kind="primary" disabled={cannotAdd} run={() => add(false)}>
            {t("Queue it")}{" "}
          </Button>
        </span>
      </div>
      {showsOptions && <TaskOptions options={options} set={setOptions} />}
    </section>
  );
}
