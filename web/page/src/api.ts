import { language, t } from "./language";
import type { components, operations } from "./schema";

export type Shapes = components["schemas"];
export type Name = keyof operations;
export type Arguments<N extends Name> = operations[N]["requestBody"]["content"]["application/json"];
export type Result<N extends Name> = operations[N]["responses"][200]["content"]["application/json"];

export class Failure extends Error {
  constructor(
    message: string,
    /** 0 if the server could not be reached. */
    readonly status: number,
    readonly consent?: string,
  ) {
    super(message);
  }
}

/** Unlike a cookie, this storage is not shared with the machine's other ports. */
export function headers(): Record<string, string> {
  return { Authorization: `Bearer ${localStorage.getItem("key") ?? ""}`, "Cmdq-Language": language };
}

async function post(path: string, body: object, more: Record<string, string> = {}): Promise<Response> {
  const response = await fetch(path, {
    method: "POST",
    headers: { ...headers(), "Content-Type": "application/json", ...more },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Failure(t("cmdq cannot be reached."), 0);
  });
  if (!response.ok) {
    const said = (await response.json().catch(() => ({}))) as Partial<Shapes["Failure"]>;
    throw new Failure(said.error ?? response.statusText, response.status, said.consent);
  }
  return response;
}

/** The server carries out calls with the same `once` and the same arguments only once. */
export async function call<N extends Name>(
  name: N,
  given: Arguments<N>,
  once?: string,
): Promise<{ result: Result<N>; notices: string[] }> {
  const response = await post(`/api/${name}`, given, once ? { "Idempotency-Key": once } : {});
  return {
    result: (await response.json()) as Result<N>,
    notices: JSON.parse(response.headers.get("Cmdq-Notices") ?? "[]") as string[],
  };
}

/** Exchanges a code in the address for a key. The code is erased first, whatever comes of it. */
export async function logIn(): Promise<void> {
  const code = /^#code=(.+)/.exec(location.hash)?.[1];
  if (code) {
    history.replaceState(null, "", "/");
    const name = /iPhone|iPad|Android|Mac|Windows|Linux/.exec(
      navigator.userAgent.replace(/Linux; /, ""),
    )?.[0];
    const response = await post("/login", { code, name: name ?? "A browser" });
    localStorage.setItem("key", ((await response.json()) as { key: string }).key);
  }
}

export function toBase64(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.readAsDataURL(file);
  });
}

/** The server gives a type only to pictures and PDFs, so nothing else can run when it is opened. */
export function addressOf(download: Shapes["Download"]): string {
  const bytes = Uint8Array.from(atob(download.data), (character) => character.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: download.type }));
}

export function save(download: Shapes["Download"]): void {
  Object.assign(document.createElement("a"), { href: addressOf(download), download: download.name }).click();
}
