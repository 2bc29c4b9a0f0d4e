import type { JSX } from "preact";
import type { Shapes } from "../api";
import { act, tell, useQuery } from "../calls";
import { language, nameOf, percent, t, timeOf } from "../language";
import { Button, Composer, Panel } from "../parts/controls";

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

function Habits({ awayUntil }: { awayUntil: string | null | undefined }): JSX.Element {
  const accounts = useQuery("usage.habits", {}, { once: true }).data?.filter((each) => each.known);
  const say = (outcome: string | null | undefined) => {
    tell(outcome ?? null);
    return outcome;
  };
  // The first of January 2024 was a Monday.
  const nameOfDay = (day: number) =>
    new Date(2024, 0, 1 + day).toLocaleDateString(language, { weekday: "short" });
  return (
    <Panel title={t("Your own use, by hour")}>
      {accounts?.length === 0 && (
        <p class="dim">{t("After a week of your own sessions, the queue keeps what you usually need.")}</p>
      )}
      {accounts?.map(({ account, week }) => {
        const most = Math.max(...week.flat(), 0.1);
        return (
          <div
            key={account}
            class="heat"
            role="img"
            aria-label={t("{}: up to {} of a window in an hour", account, percent(most))}
          >
            <span class="dim">{accounts.length > 1 && account}</span>
            {[0, 6, 12, 18].map((hour) => (
              <span key={hour} class="dim hour">
                {hour}:00
              </span>
            ))}
            {week.map((hours, day) => [
              <span class="dim">{nameOfDay(day)}</span>,
              hours.map((use, hour) => (
                <i
                  style={{ "--heat": share(use, most) }}
                  title={`${nameOfDay(day)} ${hour}:00 · ${percent(use)}`}
                />
              )),
            ])}
          </div>
        );
      })}
      {awayUntil ? (
        <p class="note banner">
          {t("You are away until {}.", timeOf(awayUntil))}
          <Button run={() => act("back", {}).then(say)}>{t("I am back")}</Button>
        </p>
      ) : (
        <Composer
          name="away"
          label={t("Going away? Such as 3d, or until mon 09:00")}
          action={t("I am away")}
          send={(until) => act("away", { until }).then(say)}
        />
      )}
    </Panel>
  );
}

function rangeOf({ done_at, earliest, latest }: Shapes["Outlook"]): string {
  if (!done_at || !earliest) return t("not by itself");
  return latest ? `${timeOf(earliest)}–${timeOf(latest)}` : t("{} or later", timeOf(earliest));
}

function Timeline(): JSX.Element | null {
  const plan = useQuery("plan", {}).data;
  if (!plan) return null;
  const from = Date.now();
  const tasks = [...plan.tasks.slice(0, 50), ...plan.routines.slice(0, 10)];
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
        <div class="span-row" key={task.id ?? `${task.routine} ${task.starts_at}`}>
          <a class="title" href={task.id ? `#/task/${task.id}` : "#/settings"}>
            {task.id ? `#${task.id}` : `R${task.routine}`} {task.title}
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
          <span title={task.reason ?? ""}>{rangeOf(task)}</span>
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
      <Habits awayUntil={status?.away_until} />
      <Timeline />
    </>
  );
}
