import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Shapes } from "../api";
import { act, ask, useQuery } from "../calls";
import { percent, t } from "../language";
import { Button, Composer, Empty, Panel, Status, Trouble } from "../parts/controls";
import { Markdown } from "../parts/Markdown";
import { Changes, Decisions, Evidence, reportMerge } from "./Work";

function Stop({ id, next }: { id: number; next: () => void }): JSX.Element {
  const { data: task, error } = useQuery("show", { id });
  const can = useQuery("can", { id }).data;
  if (!task || !can) return <Trouble error={error} />;
  const reply = (text: string) => act("reply", { id, text }).then((replied) => (replied && next(), replied));
  return (
    <div class="stack">
      <Panel title={`#${id}`} aside={<a href={`#/task/${id}`}>{t("Open the task")}</a>}>
        <p class="asked short">{task.prompt}</p>
        <Evidence task={task} />
        {task.response && task.response !== task.summary && <Markdown text={task.response} />}
        <div class="actions">
          <Decisions task={task} can={can} onDecided={next} />
          <Button kind="quiet" run={next}>
            {t("Next")}
          </Button>
        </div>
        {can.reply && <Composer name={`reply ${id}`} label={t("Reply")} action={t("Send")} send={reply} />}
      </Panel>
      {can.diff && <Changes key={task.id} task={task} can={can} />}
    </div>
  );
}

function idsIn(digest: Shapes["Digest"]): number[] {
  return [
    ...digest.needs_you.map((task) => task.id),
    ...digest.ready,
    ...digest.finished.map((task) => task.id),
  ];
}

export function Morning(): JSX.Element {
  const { data: digest, error } = useQuery("digest", { lines: 300 });
  // The list keeps its order while it is walked, whatever becomes of its tasks.
  const [known] = useState(() => new Map<number, Shapes["DigestEntry"] | undefined>());
  const [index, setIndex] = useState(0);
  if (!digest) return <Trouble error={error} />;
  const entries = [...digest.needs_you, ...digest.finished];
  for (const id of idsIn(digest))
    known.set(
      id,
      entries.find((task) => task.id === id),
    );
  const ids = [...known.keys()];
  const current = ids[index];
  const landAll = async () => {
    if (
      await ask(
        t(
          "Land {}? A conflict or a failed check goes back to its agent.",
          digest.ready.map((id) => `#${id}`).join(", "),
        ),
      )
    ) {
      (await act("merge.several", { ids: digest.ready, fix: true }))?.forEach(reportMerge);
    }
  };
  const figures: [string, string | number][] = [
    [t("Need you"), digest.needs_you.length + digest.other_cards],
    [t("Finished"), digest.finished.length],
    [t("To go"), digest.open_tasks],
    [t("Of the week"), percent(digest.used.seven_day_percent)],
  ];
  return (
    <>
      <div class="toolbar">
        <dl class="figures">
          {figures.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {digest.ready.length > 0 && (
          <Button kind="primary" run={landAll}>
            {t("Land all that is ready ({})", digest.ready.length)}
          </Button>
        )}
      </div>
      {digest.quota_note && (
        <p class={digest.limits_met.length > 0 ? "note warning" : "dim"}>{digest.quota_note}</p>
      )}
      {digest.stuck_tasks > 0 && (
        <a class="note warning" href="#/queue">
          {t("Tasks that cannot start without you: {}", digest.stuck_tasks)}
        </a>
      )}
      {digest.paused_routines.length > 0 && (
        <a class="note warning" href="#/settings">
          {t("A routine is paused, as it keeps failing.")}
        </a>
      )}
      {current === undefined ? (
        <Empty title={t("Nothing has finished in the last day.")}>
          {t("Queue some work tonight, and walk through it here.")}
        </Empty>
      ) : (
        <div class="split detail-first">
          <ul class="cards">
            {[...known].map(([id, task], place) => (
              <li key={id} class="card">
                <button
                  type="button"
                  aria-current={id === current}
                  onClick={() => (setIndex(place), scrollTo(0, 0))}
                >
                  <span class="line">
                    <span class="id">#{id}</span> <span class="title">{task?.prompt.slice(0, 200)}</span>
                  </span>
                  <span class="line dim">
                    {task && (entries.includes(task) ? <Status task={task} /> : t("Back in the queue"))}
                    {task?.diff && task.diff.files > 0 && (
                      <span>
                        +{task.diff.added} −{task.diff.removed}
                      </span>
                    )}
                  </span>
                </button>
              </li>
            ))}
          </ul>
          <Stop
            key={current}
            id={current}
            next={() => setIndex((now) => (now === index ? Math.min(index + 1, ids.length - 1) : now))}
          />
        </div>
      )}
    </>
  );
}
