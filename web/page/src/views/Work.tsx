import type { JSX } from "preact";
import type { Shapes } from "../api";
import { act, ask, tell, useQuery } from "../calls";
import { t } from "../language";
import { Button, Panel, Trouble } from "../parts/controls";
import { Diff } from "../parts/Diff";
import { Markdown } from "../parts/Markdown";
import { useKept } from "../state";

type Task = Shapes["Task"];

/** Says how it went, and whether it has landed or will by itself. */
export function reportMerge(merge: Shapes["Merge"]): boolean {
  const isOnItsWay = merge.merged || merge.queued;
  tell(
    merge.merged ? t("#{} has landed on {}.", merge.id, merge.into) : `#${merge.id}: ${merge.reason}`,
    !isOnItsWay,
  );
  return isOnItsWay;
}

/** What can become of its work. `onDecided` follows any of those that has been done. */
export function Decisions({
  task,
  can,
  onDecided,
}: {
  task: Task;
  can: Shapes["Possibilities"];
  onDecided?: () => void;
}): JSX.Element {
  const { id } = task;
  const then = async (doing: Promise<unknown>) => (await doing) && onDecided?.();
  const merge = () => then(act("merge", { id, fix: true }).then((merged) => merged && reportMerge(merged)));
  const push = async () =>
    (await ask(t("Push the work of #{}, and open a pull request?", id))) && then(act("pr", { id }));
  return (
    <>
      {can.merge && (
        <Button kind="primary" run={merge}>
          {t("Merge")}
        </Button>
      )}
      {can.allow_denied && (
        <Button kind="primary" run={() => then(act("retry", { id, allow_denied: true }))}>
          {t("Allow and continue")}
        </Button>
      )}
      {can.retry && <Button run={() => then(act("retry", { id }))}>{t("Retry")}</Button>}
      {can.accept && <Button run={() => then(act("accept", { id }))}>{t("Accept as Done")}</Button>}
      {can.merge && <Button run={push}>{t("Pull request")}</Button>}
      {can.follow_up && (
        <Button run={() => then(act("pr.follow-up", { id }))}>{t("Pass on its feedback")}</Button>
      )}
      {can.restore && <Button run={() => act("restore", { id })}>{t("Restore")}</Button>}
      {can.undo && (
        <Button kind="danger" run={() => act("undo", { id })}>
          {t("Undo")}
        </Button>
      )}
      {can.discard && (
        <Button kind="danger" run={() => then(act("discard", { id }))}>
          {t("Discard")}
        </Button>
      )}
    </>
  );
}

export function Evidence({ task }: { task: Task }): JSX.Element {
  const facts: [string, JSX.Element | string | null | false][] = [
    [t("Summary"), task.status === "done" && task.summary],
    [
      t("Check"),
      task.check && (
        <>
          <code>{task.check.command}</code> {task.check.passed && <span class="good">{t("passed")}</span>}
        </>
      ),
    ],
    [t("Proof"), task.proven === true && t("Its tests fail on the old code: {}", task.test_files.join(", "))],
    [
      t("Branch"),
      task.branch && (
        <code>{[task.branch, task.merged_into ?? task.target_branch].filter(Boolean).join(" → ")}</code>
      ),
    ],
    [
      t("After the tasks"),
      task.after.length > 0 && (
        <>
          {task.after.map((id) => (
            <a href={`#/task/${id}`}>#{id} </a>
          ))}
        </>
      ),
    ],
    [t("Reviewer"), task.review],
    [t("Pull request"), task.pull_request && <Markdown text={`<${task.pull_request}>`} />],
    [t("Agent"), [task.account, task.model].filter(Boolean).join(" · ")],
  ];
  const warnings = [...task.denials.map((denial) => `${denial.tool}: ${denial.subject}`), ...task.warnings];
  return (
    <div class="stack">
      {task.untrusted && (
        <p class="note warning">{t("Somebody else wrote this task. Read it before it runs.")}</p>
      )}
      {task.reason && (
        <p class={task.status === "needs_input" || task.status === "failed" ? "note warning" : "note"}>
          {task.reason}
        </p>
      )}
      {warnings.map((warning) => (
        <p class="note warning">{warning}</p>
      ))}
      <dl>
        {facts.map(
          ([name, value]) =>
            value && (
              <>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </>
            ),
        )}
      </dl>
      {task.remarks.map((remark) => (
        <p class="dim">{remark}</p>
      ))}
    </div>
  );
}

/** It is read again only when the task has run or its work has moved, since git may be slow. */
export function Changes({ task, can }: { task: Task; can: Shapes["Possibilities"] }): JSX.Element {
  const { id } = task;
  const version = [task.runs, task.status, task.work].join();
  const { data, error } = useQuery("diff", { id }, { once: true, version });
  const [comments, setComments] = useKept<Shapes["Comment"][]>(`comments ${id}`, []);
  const commenting = {
    name: `task ${id}`,
    comments,
    add: (comment: Shapes["Comment"]) =>
      Promise.resolve(setComments([...comments, comment])).then(() => true),
    remove: (index: number) => setComments(comments.filter((_, each) => each !== index)),
  };
  const send = async () => (await act("diff.comment", { id, comments })) && setComments([]);
  const leftOut = data?.left_out.map((each) => each.path).join(", ");
  return (
    <Panel title={t("Changes")}>
      <Trouble error={error ?? data?.trouble} />
      {leftOut && <p class="note warning">{t("Left out of the merge: {}", leftOut)}</p>}
      {data && <Diff files={data.files} commenting={can.reply ? commenting : undefined} />}
      {comments.length > 0 && (
        <div class="actions">
          <Button kind="primary" run={send}>
            {t("Send the comments")}
          </Button>
        </div>
      )}
    </Panel>
  );
}
