import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Shapes } from "../api";
import { act, ask, useQuery } from "../calls";
import { nameOf, t } from "../language";
import { Attachments } from "../parts/Attachments";
import { Button, Command, Composer, Panel, Status, Trouble } from "../parts/controls";
import { Markdown } from "../parts/Markdown";
import { Changes, Decisions, Evidence } from "./Work";

function Entry({ entry }: { entry: Shapes["FeedEntry"] }): JSX.Element {
  if (entry.kind === "text") return <Markdown text={entry.text} />;
  if (entry.kind !== "output") return <p class={`entry ${entry.kind}`}>{entry.text}</p>;
  return (
    <details class="entry output">
      <summary>{entry.text.trim().split("\n", 1)[0]}</summary>
      <pre>{entry.text}</pre>
    </details>
  );
}

function Conversation({
  task,
  can,
}: {
  task: Shapes["TaskDetails"];
  can: Shapes["Possibilities"];
}): JSX.Element {
  const { id } = task;
  const entries =
    useQuery("feed", { id }, { every: task.status === "running" ? 1000 : undefined }).data ?? [];
  const [shown, setShown] = useState(60);
  const [isEditing, setEditing] = useState(false);
  const first = Math.max(entries.length - shown, 0);
  const edit = (prompt: string) =>
    act("edit", { id, prompt }).then((edited) => (setEditing(!edited), edited));
  return (
    <Panel
      title={t("Conversation")}
      aside={
        can.edit && (
          <Button kind="quiet" run={() => setEditing(!isEditing)}>
            {t("Edit")}
          </Button>
        )
      }
    >
      {isEditing ? (
        <Composer
          hasFocus
          name={`prompt ${id}`}
          initial={task.prompt}
          label={t("Prompt")}
          action={t("Save")}
          send={edit}
        />
      ) : (
        <p class="asked">{task.prompt}</p>
      )}
      {first > 0 && (
        <Button kind="quiet" run={() => setShown(Infinity)}>
          {t("Show more")}
        </Button>
      )}
      {entries.slice(first).map((entry, index) => (
        <Entry key={first + index} entry={entry} />
      ))}
      {task.live && <p class="entry live">{task.live.figures}</p>}
      {task.live?.asking && (
        <a class="note warning" href={`#/inbox/task/${id}`}>
          {task.live.asking}
        </a>
      )}
      {can.reply && (
        <Composer
          name={`reply ${id}`}
          label={t("Reply")}
          action={t("Send")}
          send={(text) => act("reply", { id, text })}
        />
      )}
    </Panel>
  );
}

export function Task({ id }: { id: number }): JSX.Element {
  const [isRunning, setRunning] = useState(false);
  const { data: task, error } = useQuery("show", { id }, { every: isRunning ? 2000 : undefined });
  const can = useQuery("can", { id }).data;
  if (isRunning !== (task?.status === "running")) setRunning(!isRunning);
  if (!task || !can) return <Trouble error={error} />;
  const after = (question: string, run: () => Promise<unknown>) => async () => (await ask(question)) && run();
  const remove = async () => (await act("rm", { id })) && (location.hash = "#/queue");
  return (
    <>
      <div class="toolbar">
        <h2 class="subject">
          <span class="id">#{id}</span> <Status task={task} /> <span class="dim">{nameOf(task.path)}</span>
        </h2>
        <div class="actions">
          <Decisions task={task} can={can} />
          {can.promote && (
            <Button kind="primary" run={() => act("promote", { id })}>
              {t("Promote")}
            </Button>
          )}
          {can.run && <Button run={() => act("run", { id })}>{t("Run now")}</Button>}
          {can.park && <Button run={() => act("park", { id })}>{t("Move to To Do")}</Button>}
          {can.detach && <Button run={() => act("detach", { id })}>{t("Detach")}</Button>}
          {can.cancel && (
            <Button kind="danger" run={after(t("Cancel #{}?", id), () => act("cancel", { id }))}>
              {t("Cancel")}
            </Button>
          )}
          <Button kind="quiet" run={after(t("Delete #{}, with its logs and any children?", id), remove)}>
            {t("Delete")}
          </Button>
        </div>
      </div>
      <div class="halves">
        <Conversation task={task} can={can} />
        <div class="stack">
          <Panel title={t("Evidence")}>
            <Evidence task={task} />
            {can.open_terminal && <Command line={`cmdq term open '#${id}'`} />}
          </Panel>
          {can.diff && <Changes key={task.id} task={task} can={can} />}
          <Attachments session={`#${id}`} />
        </div>
      </div>
    </>
  );
}
