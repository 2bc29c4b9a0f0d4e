import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import type { Shapes } from "../api";
import { useQuery } from "../calls";
import { t } from "../language";
import { Button, Composer, hasDraft } from "./controls";

type Comment = Shapes["Comment"];

export interface Commenting {
  name: string;
  comments: Comment[];
  add: (comment: Comment) => Promise<unknown>;
  remove: (index: number) => unknown;
}

const rowsAtATime = 400;
const signs = { added: "+", removed: "−", context: " ", heading: "", note: "" };

function Rows({ file, commenting }: { file: Shapes["FileDiff"]; commenting?: Commenting }): JSX.Element {
  const rows = useQuery("diff.rows", { file: file.path, diff: file.diff }, { once: true }).data ?? [];
  const [shown, setShown] = useState(rowsAtATime);
  const [writingAt, setWritingAt] = useState<number>();
  const show = (row: Shapes["DiffRow"], index: number) => {
    const line = row.new || row.old;
    const place = `${file.path}:${line}`;
    const send = async (text: string) => {
      const result = await commenting?.add({ place, text, removed: row.new === 0 });
      if (result !== undefined) setWritingAt(undefined);
      return result;
    };
    return (
      <Fragment key={index}>
        <div class={`row ${row.kind}`}>
          {commenting && line > 0 ? (
            <button
              type="button"
              class="number"
              aria-label={t("Comment on line {}", line)}
              onClick={() => setWritingAt(writingAt === index ? undefined : index)}
            >
              {line}
            </button>
          ) : (
            <span class="number">{line || ""}</span>
          )}
          <span class="sign">{signs[row.kind]}</span>
          <code>
            {row.pieces.map((piece) => (
              <span class={`${piece.syntax}${piece.changed ? " changed" : ""}`}>{piece.text}</span>
            ))}
          </code>
        </div>
        {commenting && (writingAt === index || hasDraft(`${commenting.name} ${place}`)) && (
          <Composer
            hasFocus={writingAt === index}

            name={`${commenting.name} ${place}`}
            label={t("What should change?")}
            action={t("Comment")}
            send={send}
          />
        )}
      </Fragment>
    );
  };
  return (
    <div class="rows">
      {rows.slice(0, shown).map(show)}
      {rows.length > shown && <Button run={() => setShown(shown + 5 * rowsAtATime)}>{t("Show more")}</Button>}
    </div>
  );
}

function File({
  file,
  startsOpen,
  commenting,
}: {
  file: Shapes["FileDiff"];
  startsOpen: boolean;
  commenting?: Commenting;
}): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="file" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{file.path}</code> <span class="dim">{file.change}</span>{" "}
        <span class="good">+{file.added}</span> <span class="bad">−{file.removed}</span>
      </summary>
      {isOpen && <Rows key={file.diff} file={file} commenting={commenting} />}
    </details>
  );
}

export function Diff({
  files,
  commenting,
}: {
  files: Shapes["FileDiff"][];
  commenting?: Commenting;
}): JSX.Element {
  return (
    <div class="stack">
      {files.map((file, index) => (
        <File key={file.path} file={file} startsOpen={index < 5} commenting={commenting} />
      ))}
      {commenting?.comments.map((comment, index) => (
        <div class="comment">
          <span>
            <code>{comment.place}</code> {comment.text}
          </span>
          <Button kind="quiet" label={t("Delete the comment")} run={() => commenting.remove(index)}>
            ×
          </Button>
        </div>
      ))}
    </div>
  );
}
