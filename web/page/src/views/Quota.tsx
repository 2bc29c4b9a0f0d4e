import type { JSX } from "preact";
import type { Shapes } from "../api";
import { useQuery } from "../calls";
import { language, nameOf, percent, t, timeOf } from "../language";
import { Panel } from "../parts/controls";

const share = (part: number, whole = 100): string =>
  `${Math.min(Math.max((100 * part) / (whole || 1), 0), 100)}%`;

export function Gauge(props: {
  name: string;
  window: Shapes["Window"] | null;
  ceiling: Shapes["Ceiling"] | null;
}): JSX.Element {
  const { name, window, ceiling } = props;
  const used = window?.used_percent ?? 0;
  return (
    <div class="gauge">
      <span class="line">
        <span class="title">{name}</span> <strong>{window ? percent(used) : "–"}</strong>
      </span>
      <div class={used >= 80 ? "bar high" : "bar"}>
        <i style={{ width: share(used) }} />
        {ceiling && <b style={{ left: share(ceiling.percent) }} />}
      </div>
      <small class="dim">
        {[
          window?.resets_at && t("resets {}", timeOf(window.resets_at)),
          ceiling && t("the queue stops at {}", percent(ceiling.percent)),
        ]
          .filter(Boolean)
          .join(" · ")}
      </small>
    </div>
  );
}

function Week(): JSX.Element {
  const days = useQuery("usage.days", {}).data ?? [];
  const most = Math.max(...days.map((day) => day.seven_day_percent), 1);
  return (
    <Panel title={t("The queue's share of the week, by day")}>
      <ol class="plot">
        {days.map((day) => (
          <li key={day.from}>
            <span>{day.runs > 0 && percent(day.seven_day_percent)}</span>
            <i style={{ height: share(0.75 * day.seven_day_percent, most) }} />
            <span class="dim">{new Date(day.from).toLocaleDateString(language, { weekday: "short" })}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function Projects(): JSX.Element {
  const projects = useQuery("usage.projects", {}).data?.slice(0, 12) ?? [];
  const most = Math.max(...projects.map((each) => each.seven_day_percent));
  return (
    <Panel title={t("By project, over seven days")}>
      {projects.length === 0 && <p class="dim">{t("Nothing has run yet.")}</p>}
      {projects.map((each) => (
        <div class="span-row" key={each.path + each.account}>
          <span class="title">
            {nameOf(each.path)} <span class="dim">{each.account}</span>
          </span>
          <div class="bar">
            <i style={{ width: share(each.seven_day_percent, most) }} />
          </div>
          <span>{percent(each.seven_day_percent)}</span>
        </div>
      ))}
    </Panel>
  );
}

function Timeline(): JSX.Element | null {
  const plan = useQuery("plan", {}).data;
  if (!plan) return null;
  const from = Date.now();
  const tasks = plan.tasks.slice(0, 50);
  const until = (moment: string | null) => (moment ? Date.parse(moment) - from : 0);
  const length = Math.max(...tasks.map((task) => until(task.done_at)), 60_000);
  const resets = plan.resets.filter((reset) => until(reset.at) < length);
  return (
    <Panel
      title={t("Plan")}
      aside={<span class="dim">{tasks.length > 0 && `${timeOf(from)} – ${timeOf(from + length)}`}</span>}
    >
      {tasks.length === 0 && <p class="dim">{t("Nothing is queued.")}</p>}
      {tasks.map((task) => (
        <div class="span-row" key={task.id}>
          <a class="title" href={`#/task/${task.id}`}>
            #{task.id} {task.title}
          </a>
          <div class="bar">
            {task.done_at && (
              <i
                style={{
                  left: share(until(task.starts_at), length),
                  width: share(until(task.done_at) - until(task.starts_at), length),
                }}
              />
            )}
            {resets.map((reset) => (
              <b key={reset.at} style={{ left: share(until(reset.at), length) }} />
            ))}
          </div>
          <span title={task.reason ?? ""}>{task.done_at ? timeOf(task.done_at) : t("not by itself")}</span>
        </div>
      ))}
      {tasks.length > 0 && plan.little_history && (
        <p class="dim">{t("There is little history, so this is rough.")}</p>
      )}
      <p class="dim">{t("Budget: {}.", plan.budget ?? "")}</p>
    </Panel>
  );
}

export function Quota({ status }: { status?: Shapes["Status"] }): JSX.Element {
  return (
    <>
      {status?.accounts.map((account) => (
        <Panel key={account.name} title={account.name} aside={<span class="dim">{account.plan}</span>}>
          <div class="halves">
            <Gauge name={t("5 hours")} window={account.five_hour} ceiling={account.ceilings.five_hour} />
            <Gauge name={t("Week")} window={account.seven_day} ceiling={account.ceilings.seven_day} />
          </div>
        </Panel>
      ))}
      <div class="halves">
        <Week />
        <Projects />
      </div>
      <Timeline />
    </>
  );
}
