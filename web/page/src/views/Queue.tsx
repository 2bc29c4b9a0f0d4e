import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Shapes } from "../api";
import { act, useQuery } from "../calls";
import { nameOf, t, timeOf } from "../language";
import { Button, Empty, Status, Trouble } from "../parts/controls";
import { useKept } from "../state";
import { AddBar } from "./AddBar";

type Task = Shapes["TaskDetails"];
type Group = Shapes["Group"];
type Zone = "before" | "under" | "after";

const canMove = (task: Task): boolean =>
  ["todo", "queued", "waiting_limit", "interrupted"].includes(task.status);
let dragged: Task | undefined;

/** Into To Do or the queue, and there to a place, if one is given. */
async function place(task: Task, inTodo: boolean, at?: { zone: Zone; anchor: Task }): Promise<void> {
  if (at?.zone === "under") {
    await act("chain", { id: task.id, under: at.anchor.id });
    return;
  }
  if (inTodo !== (task.status === "todo") && !(await act(inTodo ? "park" : "promote", { id: task.id })))
    return;
  if (at)
    await act("move", {
      id: task.id,
      side: at.zone,
      anchor: task.parent ? at.anchor.id : (at.anchor.parent ?? at.anchor.id),
    });
}

function zoneOf(event: DragEvent): Zone {
  const { top, height } = (event.currentTarget as Element).getBoundingClientRect();
  const share = (event.clientY - top) / height;
  if (share < 0.3) return "before";
  return share > 0.7 ? "after" : "under";
}

function detailOf(task: Task): string {
  const time = task.not_before && timeOf(task.not_before);
  const state = task.live?.asking ?? task.live?.tool ?? task.reason ?? task.summary;
  return [state, time, task.live?.figures].filter(Boolean).join(" · ");
}

function TaskCard({
  task,
  above,
  namesProject,
}: {
  task: Task;
  above?: Task;
  namesProject: boolean;
}): JSX.Element {
  const [zone, setZone] = useState<Zone>();
  const isTodo = task.status === "todo";
  const takesDrop = () => canMove(task) && dragged !== undefined && dragged.id !== task.id;
  return (
    <li
      class={["card", task.parent && "child", zone].filter(Boolean).join(" ")}
      draggable={canMove(task)}
      onDragStart={() => (dragged = task)}
      onDragEnd={() => (dragged = undefined)}
      onDragOver={(event) => takesDrop() && setZone(zoneOf(event))}
      onDragLeave={() => setZone(undefined)}
      onDrop={(event) => {
        setZone(undefined);
        if (dragged && takesDrop()) {
          event.stopPropagation();
          void place(dragged, isTodo, { zone: zoneOf(event), anchor: task });
        }
      }}
    >
      <a href={task.live?.asking ? `#/inbox/task/${task.id}` : `#/task/${task.id}`} draggable={false}>
        <span class="line">
          <span class="id">#{task.id}</span> <span class="title">{task.prompt}</span>
        </span>
        <span class="line dim">
          <Status task={task} />
          {namesProject && <span class="tag">{nameOf(task.path)}</span>}
          {task.untrusted && <span class="tag">{t("somebody else's text")}</span>}
          {task.tags.map((tag) => (
            <span class="tag">{tag}</span>
          ))}
          <span class="title">{detailOf(task)}</span>
        </span>
      </a>
      {canMove(task) && (
        <span class="moves">
          {above && canMove(above) && (
            <Button
              kind="quiet"
              label={t("Move #{} up", task.id)}
              run={() => place(task, isTodo, { zone: "before", anchor: above })}
            >
              ↑
            </Button>
          )}
          {isTodo && (
            <Button label={t("Promote #{}", task.id)} run={() => place(task, false)}>
              {t("Promote")}
            </Button>
          )}
        </span>
      )}
    </li>
  );
}

function Cards({
  group,
  namesProject,
  more,
}: {
  group: Group;
  namesProject: boolean;
  more: () => void;
}): JSX.Element {
  return (
    <>
      <ul class="cards">
        {group.tasks.map((task, index) => (
          <TaskCard key={task.id} task={task} above={group.tasks[index - 1]} namesProject={namesProject} />
        ))}
      </ul>
      {group.total > group.tasks.length && (
        <Button kind="quiet" run={more}>
          {t("{} more", group.total - group.tasks.length)}
        </Button>
      )}
    </>
  );
}

function Column(props: { isTodo: boolean; label: string; children: JSX.Element }): JSX.Element {
  return (
    <section
      class="column"
      aria-label={props.label}
      onDragOver={(event) => dragged && event.preventDefault()}
      onDrop={() => dragged && void place(dragged, props.isTodo)}
    >
      {props.children}
    </section>
  );
}

export function Queue({ canPause }: { canPause: boolean }): JSX.Element {
  const [project, setProject] = useKept("project", "");
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(25);
  const [hasRuns, setHasRuns] = useState(false);
  const { data: board, error } = useQuery(
    "board",
    { path: project || null, search, limit },
    { every: hasRuns ? 2000 : undefined },
  );
  const groups = board?.groups.filter((group) => group.total > 0) ?? [];
  useEffect(() => setHasRuns(groups.some((group) => group.tasks.some((task) => task.live))), [board]);
  const todo = groups.find((group) => group.attention === "todo");
  const queued = groups.filter((group) => group !== todo);
  const cards = (group: Group) => (
    <Cards group={group} namesProject={!project} more={() => setLimit(limit * 4)} />
  );
  const heading = (group: Group) => (
    <h2 class={group.attention}>
      {group.title} <span class="count">{group.total}</span>
    </h2>
  );
  const projects = board?.projects ?? [];
  return (
    <>
      <div class="toolbar">
        <div class="tabs" role="group" aria-label={t("Projects")}>
          <button type="button" aria-pressed={!project} onClick={() => setProject("")}>
            {t("All")}
          </button>
          {projects.map(({ path, needs_you }) => (
            <button
              type="button"
              key={path}
              title={path}
              aria-pressed={path === project}
              onClick={() => setProject(path)}
            >
              {nameOf(path)} {needs_you > 0 && <span class="count urgent">{needs_you}</span>}
            </button>
          ))}
        </div>
        <input
          id="filter"
          type="search"
          aria-label={t("Filter")}
          placeholder={t("Filter")}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        {canPause && (
          <Button kind="quiet" run={() => act("pause", {})}>
            {t("Pause the queue")}
          </Button>
        )}
      </div>
      <AddBar project={project} />
      <Trouble error={error} />
      {board && (
        <div class="columns">
          <Column isTodo={false} label={t("Queue")}>
            <>
              {queued.length === 0 && (
                <Empty title={search ? t("Nothing matches.") : t("Nothing is queued.")}>
                  {t("What you queue runs by itself, and goes on after a usage limit.")}
                </Empty>
              )}
              {queued.map((group) =>
                group.attention === "finished" ? (
                  <details key="finished" open={Boolean(search) || queued.length === 1}>
                    <summary>{heading(group)}</summary>
                    {cards(group)}
                  </details>
                ) : (
                  <div key={group.attention}>
                    {heading(group)}
                    {cards(group)}
                  </div>
                ),
              )}
            </>
          </Column>
          <Column isTodo label={t("To Do")}>
            <div>
              <h2>
                {t("To Do")} {todo && <span class="count">{todo.total}</span>}
              </h2>
              {todo ? cards(todo) : <p class="dim">{t("Tasks here wait until you promote them.")}</p>}
            </div>
          </Column>
        </div>
      )}
    </>
  );
}
