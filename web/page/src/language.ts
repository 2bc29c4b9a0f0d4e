import korean from "./ko.json";

export type Phrase = keyof typeof korean;

const chosen = localStorage.getItem("language") ?? navigator.language;
export const language = chosen.startsWith("ko") ? "ko" : "en";

/** A phrase with no Korean fails the type check. Each {} takes the next value. */
export function t(phrase: Phrase, ...values: (string | number)[]): string {
  let next = 0;
  const pattern: string = language === "ko" ? korean[phrase] : phrase;
  return pattern.replace(/\{(\d?)\}/g, (_, index: string) => String(values[index ? Number(index) : next++]));
}

/** With the day, unless that is today. */
export function timeOf(moment: string | number): string {
  const date = new Date(moment);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(language, { ...day, hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

export const nameOf = (path: string): string => path.split("/").findLast(Boolean) ?? path;
export const percent = (value: number): string => `${Math.round(value)}%`;
