import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Shapes } from "../api";
import { act, ask, tell, useQuery } from "../calls";
import { language, nameOf, t, timeOf } from "../language";
import { Button, Command, Composer, Field, Panel, Trouble } from "../parts/controls";
import { useKept } from "../state";

function SettingRow({ setting, path }: { setting: Shapes["Setting"]; path: string }): JSX.Element {
  const { key, value, choices } = setting;
  const set = async (words: string[]) =>
    (await act("config.set", { key, value: words, path: path || null })) !== undefined &&
    tell(t("Saved {}.", key));
  const isLocked = setting.only_at_a_terminal && value !== true;
  const control = () => {
    if (typeof value === "boolean") {
      return (
        <input
          type="checkbox"
          checked={value}
          disabled={isLocked}
          onChange={() => void set([String(!value)])}
        />
      );
    }
    if (Array.isArray(value)) {
      const lines = (text: string) => JSON.stringify(text.split("\n").filter((line) => line.trim()));
      return (
        <textarea
          key={value.join()}
          disabled={isLocked}
          rows={Math.min(value.length + 1, 5)}
          defaultValue={value.join("\n")}
          onChange={(event) => void set([lines(event.currentTarget.value)])}
        />
      );
    }
    return choices.length > 0 ? (
      <select value={String(value)} onChange={(event) => void set([event.currentTarget.value])}>
        {choices.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    ) : (
      <input
        key={String(value)}
        defaultValue={String(value)}
        onChange={(event) => void set([event.currentTarget.value])}
      />
    );
  };
  return (
    <label class="setting">
      <span>
        {setting.help}{" "}
        <small class="dim">
          <code>{key}</code> {isLocked && t("Only a terminal can turn this on.")}
        </small>
      </span>
      {control()}
    </label>
  );
}

function Routines({ path }: { path: string }): JSX.Element {
  const routines = useQuery("routine.list", {}).data?.filter((each) => !path || each.path === path) ?? [];
  const [every, setEvery] = useKept("routine every", "");
  const remove = async (routine: number) =>
    (await ask(t("Delete this routine? Its tasks stay."))) && act("routine.rm", { routine });
  return (
    <Panel title={t("Routines")}>
      {routines.map(({ id: routine, ...each }) => (
        <div class="comment" key={routine}>
          <span>
            {each.prompt.slice(0, 200)}{" "}
            <small class="dim">
              {nameOf(each.path)} · {each.every} · {each.next_at ? timeOf(each.next_at) : t("paused")}
            </small>
          </span>
          <Button run={() => act("routine.run", { routine })}>{t("Run now")}</Button>
          <Button run={() => act(each.paused ? "routine.resume" : "routine.pause", { routine })}>
            {each.paused ? t("Resume") : t("Pause")}
          </Button>
          <Button kind="quiet" run={() => remove(routine)}>
            {t("Delete")}
          </Button>
        </div>
      ))}
      {path ? (
        <>
          <Field label={t("How often")} hint="weekdays 02:00" value={every} set={setEvery} />
          <Composer
            name="routine"
            label={t("What should the agent do?")}
            action={t("Add")}
            send={(prompt) => act("routine.add", { path, every, prompt })}
          />
        </>
      ) : (
        <p class="dim">{t("Choose a project above to add one.")}</p>
      )}
    </Panel>
  );
}

function Accounts(): JSX.Element {
  const accounts = useQuery("account.list", {}).data ?? [];
  const [name, setName] = useState("");
  const [home, setHome] = useState("");
  return (
    <Panel title={t("Accounts")}>
      {accounts.map((each) => (
        <div class="comment" key={each.name}>
          <span>
            {each.name}{" "}
            <small class="dim">
              {each.agent} {each.home}
            </small>
          </span>
          {each.home && (
            <Button kind="quiet" run={() => act("account.remove", { name: each.name })}>
              {t("Delete")}
            </Button>
          )}
        </div>
      ))}
      <div class="options">
        <Field label={t("Name")} hint="work" value={name} set={setName} />
        <Field label={t("The client's directory")} hint="~/.claude-work" value={home} set={setHome} />
      </div>
      <div class="actions">
        {(["claude", "codex"] as const).map((agent) => (
          <Button key={agent} disabled={!name || !home} run={() => act("account.set", { name, agent, home })}>
            {t("Add for {}", agent)}
          </Button>
        ))}
      </div>
    </Panel>
  );
}

function ThisBrowser(): JSX.Element {
  const devices = useQuery("web.devices", {}).data ?? [];
  const choice = (label: string, name: string, value: string, choices: [string, string][]) => (
    <label class="field">
      <span>{label}</span>
      <select
        value={value}
        onChange={(event) => (localStorage.setItem(name, event.currentTarget.value), location.reload())}
      >
        {choices.map(([each, title]) => (
          <option key={each} value={each}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <Panel title={t("This browser, and your devices")}>
      <div class="options">
        {choice(t("Language"), "language", language, [
          ["en", "English"],
          ["ko", "한국어"],
        ])}
        {choice(t("Theme"), "theme", localStorage.getItem("theme") ?? "", [
          ["", t("As the system")],
          ["light", t("Light")],
          ["dark", t("Dark")],
        ])}
      </div>
      {devices.map((device) => (
        <div class="comment" key={device.id}>
          <span>
            {device.name} <small class="dim">{timeOf(device.paired_at)}</small>
          </span>
          <Button
            kind="danger"
            run={async () =>
              (await ask(t("Take away the key of {}?", device.name))) &&
              act("web.revoke", { device: device.id })
            }
          >
            {t("Revoke")}
          </Button>
        </div>
      ))}
      <Command line="cmdq web pair" />
    </Panel>
  );
}

export function Settings(): JSX.Element {
  const [path, setPath] = useState("");
  const projects = useQuery("board", { limit: 0 }, { once: true }).data?.projects ?? [];
  const { data: settings = [], error, isOld } = useQuery("config.describe", { path: path || null });
  return (
    <div class="stack narrow">
      <label class="field">
        <span>{t("Settings for")}</span>
        <select value={path} onChange={(event) => setPath(event.currentTarget.value)}>
          <option value="">{t("Every project")}</option>
          {projects.map((each) => (
            <option key={each.path}>{each.path}</option>
          ))}
        </select>
      </label>
      <Routines path={path} />
      {!path && (
        <>
          <ThisBrowser />
          <Accounts />
        </>
      )}
      <Trouble error={error} />
      {[...new Set(isOld ? [] : settings.map((setting) => setting.group))].map((group) => (
        <details class="panel" key={group}>
          <summary>
            <h2>{group}</h2>
          </summary>
          {settings.map(
            (setting) =>
              setting.group === group && <SettingRow key={setting.key} setting={setting} path={path} />,
          )}
        </details>
      ))}
    </div>
  );
}
