import type { JSX } from "preact";
import type { Arguments } from "../api";
import { useQuery } from "../calls";
import { type Phrase, t } from "../language";
import { Field } from "../parts/controls";

export type Options = Omit<Arguments<"add">, "prompt" | "path">;
type Keys<Value> = { [Key in keyof Options]-?: Value extends Options[Key] ? Key : never }[keyof Options];

const switches: [Keys<boolean>, Phrase][] = [
  ["worktree", "On a branch of its own"],
  ["merge", "Land it when it passes"],
  ["pr", "Open a pull request"],
  ["spare", "Only on spare quota"],
  ["no_check", "No check"],
];

const texts: [Keys<string>, Phrase, string][] = [
  ["check", "Check", "npm test"],
  ["model", "Model", "sonnet"],
  ["effort", "Effort", "high"],
  ["permission_mode", "Permission mode", "acceptEdits"],
  ["at", "Not before", "23:30"],
  ["base", "Base branch", "main"],
  ["under", "In the session of", "#12"],
  ["session_id", "Session or bookmark", ""],
  ["max_time", "Time cap", "30m"],
  ["max_quota", "Quota cap", "10%"],
];

const lists: [Keys<string[]>, Phrase, string][] = [
  ["after", "After the tasks", "3,5"],
  ["tag", "Tags", ""],
  ["allow", "Allow", "Bash(npm test:*)"],
];

export function TaskOptions({
  options,
  set,
}: {
  options: Options;
  set: (options: Options) => void;
}): JSX.Element {
  const change = (key: keyof Options, value: unknown) => set({ ...options, [key]: value || undefined });
  const accounts = useQuery("account.list", {}, { once: true }).data?.filter((each) => each.home) ?? [];
  const agents = ["claude", "codex"];
  const choice = (label: string, value: unknown, choices: string[], choose: (chosen: string) => void) => (
    <label class="field">
      <span>{label}</span>
      <select value={String(value ?? "")} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">{t("Default")}</option>
        {choices.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="options">
      <div class="switches">
        {switches.map(([key, label]) => (
          <label key={key}>
            <input
              type="checkbox"
              checked={Boolean(options[key])}
              onChange={(event) => change(key, event.currentTarget.checked)}
            />
            {t(label)}
          </label>
        ))}
      </div>
      {choice(t("Agent"), options.agent, agents, (value) => change("agent", value))}
      {accounts.length > 0 &&
        choice(
          t("Account"),
          options.account?.[0],
          accounts.map((each) => each.name),
          (value) => change("account", value && [value]),
        )}
      {choice(t("Priority"), options.priority, ["high", "low"], (value) => change("priority", value))}
      {choice(t("Reviewer"), options.reviewer, agents, (value) => change("reviewer", value))}
      {choice(t("At a limit, move to"), options.fallback_agent, agents, (value) =>
        change("fallback_agent", value),
      )}
      {texts.map(([key, label, hint]) => (
        <Field
          key={key}
          label={t(label)}
          hint={hint}
          value={String(options[key] ?? "")}
          set={(value) => change(key, value)}
        />
      ))}
      {lists.map(([key, label, hint]) => (
        <Field
          key={key}
          label={t(label)}
          hint={hint}
          value={String(options[key]?.[0] ?? "")}
          set={(value) => change(key, value && [value])}
        />
      ))}
    </div>
  );
}
