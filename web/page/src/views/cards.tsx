import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Arguments, Shapes } from "../api";
import { act, tell, useQuery } from "../calls";
import { t } from "../language";
import { Button, Command, Composer } from "../parts/controls";
import { Diff } from "../parts/Diff";
import { Markdown } from "../parts/Markdown";
import { useKept } from "../state";

type Card = Shapes["Card"];
export type Answer = (response: Omit<Arguments<"answer">, "card">) => Promise<unknown>;
interface Props {
  card: Card;
  answer: Answer;
}

function Refusal({ card, answer }: Props): JSX.Element {
  return (
    <Composer
      mayBeEmpty
      name={`card ${card.id}`}
      label={t("Say why, if you like")}
      action={t("Refuse")}
      send={(why) => answer({ deny: true, text: [why] })}
    />
  );
}

function Request({ card, answer }: Props): JSX.Element {
  return (
    <>
      {card.kind === "plan" ? (
        <Markdown text={card.text ?? ""} />
      ) : (
        <pre>{[card.summary, card.text].filter(Boolean).join("\n\n")}</pre>
      )}
      {card.files && <Diff files={card.files} />}
      <div class="answers">
        <Button kind="primary" run={() => answer({ allow: true })}>
          {card.kind === "plan" ? t("Approve") : t("Allow")}
        </Button>
        {card.rules && card.rules.length > 0 && (
          <Button run={() => answer({ always: true })}>
            {t("Always in this project")} <code>{card.rules.join(", ")}</code>
          </Button>
        )}
      </div>
      <Refusal card={card} answer={answer} />
    </>
  );
}

function Questions({ card, answer }: Props): JSX.Element {
  const questions = card.questions ?? [];
  const [chosen, setChosen] = useKept<Record<number, string[]>>(`choices ${card.id}`, {});
  const [words, setWords] = useKept<Record<number, string>>(`words ${card.id}`, {});
  const prefix = (index: number | string) => (questions.length > 1 ? `${Number(index) + 1}=` : "");
  const send = (choices: Record<number, string[]>) =>
    answer({
      choose: Object.entries(choices).flatMap(([index, labels]) =>
        labels.map((label) => prefix(index) + label),
      ),
      text: Object.entries(words).flatMap(([index, text]) => (text.trim() ? [prefix(index) + text] : [])),
    }).then((result) => result && (setChosen({}), setWords({})));
  const choose = (index: number, label: string) => {
    const before = chosen[index] ?? [];
    const toggled = before.includes(label) ? before.filter((each) => each !== label) : [...before, label];
    const next = {
      ...chosen,
      [index]: questions[index]?.several ? toggled : toggled.filter((each) => each === label),
    };
    return questions.length === 1 && !questions[0]?.several && !words[0] ? send(next) : setChosen(next);
  };
  return (
    <>
      {questions.map((question, index) => (
        <fieldset key={index} class="answers">
          <legend>{question.question}</legend>
          {question.options.map(({ label, description }) => (
            <Button
              key={label}
              kind={chosen[index]?.includes(label) ? "primary" : undefined}
              run={() => choose(index, label)}
            >
              {chosen[index]?.includes(label) && "✓ "}
              {label} <small>{description}</small>
            </Button>
          ))}
          <input
            aria-label={t("In your own words")}
            placeholder={t("In your own words")}
            value={words[index] ?? ""}
            onInput={(event) => setWords({ ...words, [index]: event.currentTarget.value })}
          />
        </fieldset>
      ))}
      <div class="answers">
        <Button
          kind="primary"
          disabled={!questions.every((_, index) => chosen[index]?.length || words[index]?.trim())}
          run={() => send(chosen)}
        >
          {t("Send")}
        </Button>
        <Button run={() => answer({ deny: true })}>{t("Refuse")}</Button>
      </div>
    </>
  );
}

function Review({ card, answer }: Props): JSX.Element {
  const comments = card.comments ?? [];
  const commenting = {
    name: `card ${card.id}`,
    comments,
    add: (comment: Shapes["Comment"]) => act("review.edit", { card: card.id, ...comment }),
    remove: (index: number) => act("review.edit", { card: card.id, uncomment: index + 1 }),
  };
  return (
    <>
      <Diff files={card.files ?? []} commenting={commenting} />
      <div class="answers">
        <Button kind="primary" run={() => answer({ allow: true })}>
          {t("Approve")}
        </Button>
      </div>
      <Composer
        mayBeEmpty={comments.length > 0}
        name={`card ${card.id}`}
        label={t("What should change?")}
        action={t("Send the comments")}
        send={(remark) => answer({ deny: true, text: [remark] })}
      />
    </>
  );
}

function Quiz({ card, answer }: Props): JSX.Element {
  const open = card.quiz?.find((question) => !question.settled);
  const step = async (text?: string) => {
    const after = await act("quiz", { card: card.id, answer: text });
    const graded = after?.quiz?.find((question) => question.question === open?.question);
    tell([graded?.attempts.at(-1)?.reason, graded?.explanation].filter(Boolean).join("\n"));
    return after;
  };
  return open ? (
    <>
      <p>
        <strong>{open.question}</strong>
      </p>
      <Diff
        files={[
          {
            path: open.path,
            diff: open.diff,
            change: null,
            added: open.diff.match(/^\+/gm)?.length ?? 0,
            removed: open.diff.match(/^-/gm)?.length ?? 0,
          },
        ]}
      />
      {open.attempts.map((attempt) => (
        <p class="note warning">{attempt.reason}</p>
      ))}
      <Composer name={`card ${card.id}`} label={t("Your answer")} action={t("Send")} send={step} />
    </>
  ) : (
    <>
      <p>{card.summary}</p>
      <div class="answers">
        <Button kind="primary" run={() => step()}>
          {t("Begin the quiz")}
        </Button>
        <Button run={() => answer({ deny: true })}>{t("Dismiss")}</Button>
      </div>
    </>
  );
}

function Proposal({ card, answer }: Props): JSX.Element {
  return (
    <>
      <p class="dim">{card.summary}</p>
      <Composer
        name={`card ${card.id}`}
        initial={card.text ?? ""}
        label={t("Message")}
        action={t("Send")}
        send={(text) => answer({ text: [text] })}
      />
      <div class="answers">
        <Button run={() => answer({ deny: true })}>{t("Dismiss")}</Button>
      </div>
    </>
  );
}

function StoppedTask({ card, answer }: Props): JSX.Element | null {
  const id = card.task ?? 0;
  const task = useQuery("show", { id }).data;
  const can = useQuery("can", { id }).data;
  const [hasMore, showMore] = useState(false);
  if (!task || !can) return null;
  const asks = task.reason_code === "question";
  const reply = can.reply && (
    <Composer
      name={`reply ${id}`}
      label={t("Reply")}
      action={t("Send")}
      send={(text) => answer({ text: [text] })}
    />
  );
  return (
    <>
      <p class="asked short">{task.prompt}</p>
      {task.response && <Markdown text={task.response} />}
      {!asks && <p class="note warning">{task.reason}</p>}
      {task.denials.map((denial) => (
        <pre>
          {denial.tool}: {denial.subject}
        </pre>
      ))}
      {asks && reply}
      <div class="answers">
        {asks ? (
          <>
            <Button run={() => answer({ text: [t("Yes.")] })}>{t("Yes.")}</Button>
            <Button run={() => answer({ text: [t("Choose what you think best, and go on.")] })}>
              {t("Choose what you think best, and go on.")}
            </Button>
          </>
        ) : (
          <Button kind="primary" run={() => answer({ allow: true })}>
            {can.allow_denied ? t("Allow and continue") : t("Retry")}
          </Button>
        )}
        {!hasMore && (
          <Button kind="quiet" run={() => showMore(true)}>
            {t("Other answers")}
          </Button>
        )}
        {hasMore && can.allow_denied && (
          <Button run={() => answer({ always: true })}>{t("Always in this project")}</Button>
        )}
        {hasMore && can.accept && (
          <Button run={() => answer({ choose: ["accept"] })}>{t("Accept as Done")}</Button>
        )}
        {hasMore && can.start_afresh && (
          <Button run={() => answer({ choose: ["fresh"] })}>{t("Start over in a new session")}</Button>
        )}
        {hasMore && <Button run={() => answer({ deny: true })}>{t("Dismiss")}</Button>}
      </div>
      {!asks && reply}
    </>
  );
}

const bodies = {
  permission: Request,
  edit: Request,
  plan: Request,
  question: Questions,
  review: Review,
  quiz: Quiz,
  tell: Proposal,
  task: StoppedTask,
};

export function CardBody({ card, answer }: Props): JSX.Element {
  const Body = bodies[card.kind];
  return card.only_in_session ? (
    <>
      <pre>{card.summary}</pre>
      <p>{t("Only its own session can answer this.")}</p>
      <Command line={`cmdq term jump ${card.session_id}`} />
    </>
  ) : (
    <Body card={card} answer={answer} />
  );
}
