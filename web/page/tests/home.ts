// A throwaway home with the real broker, web server and client, and a stand-in for the model.

import AxeBuilder from "@axe-core/playwright";
import { expect, test as plain } from "@playwright/test";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

export const build = process.env.CMDQ_BUILD ?? resolve(import.meta.dirname, "../../../build");

const ownSession = "7d31f862-0000-4000-8000-000000000001";

export class Home {
  url = "";
  token = "";

  constructor(readonly env) {
    env.CLAUDE_CODE_MAX_RETRIES = "0";
    this.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
    this.write("shop/greeting.txt", "Helo, world\n");
    this.shell("git init -qb main && git add . && git commit -qm Begin");
  }

  path(name) {
    return resolve(this.env.HOME, name);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path("being-written"), content);
    renameSync(this.path("being-written"), this.path(name));
  }

  shell(line) {
    return execFileSync("/bin/sh", ["-c", line], { env: this.env, cwd: this.path("shop"), encoding: "utf8" });
  }

  script(steps) {
    this.write("script.json", JSON.stringify(steps));
  }

  run(words, { env = {}, input = "" } = {}) {
    return spawnSync(`${build}/bin/cmdq`, words, {
      env: { ...this.env, ...env },
      cwd: this.path("shop"),
      encoding: "utf8",
      input,
    });
  }

  cmdq(...words) {
    const { status, stdout, stderr } = this.run([...words.map(String), "--json"]);
    if (status !== 0) throw new Error(`cmdq ${words.join(" ")}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  async reaches(id, status) {
    await expect.poll(() => this.cmdq("show", id).status, { intervals: [100] }).toBe(status);
  }

  async hears(text) {
    await expect
      .poll(() => this.shell("cat ../requests.jsonl || true"), { intervals: [100] })
      .toContain(text);
  }

  /** Sends an event as a session of the person's own in "shop" would, and gives the hook's answer. */
  async hook(name, fields = {}) {
    const hook = spawn(`${build}/bin/cmdq`, ["hook", "event"], {
      env: { ...this.env, CLAUDE_PID: String(process.pid) },
    });
    hook.stdin.end(
      JSON.stringify({ session_id: ownSession, cwd: this.path("shop"), hook_event_name: name, ...fields }),
    );
    return (await hook.stdout.toArray()).join("");
  }

  serve() {
    Object.assign(this, this.cmdq("web", "--port", "0"));
  }

  link() {
    return this.run(["web"]).stdout.match(/http\S+/)[0];
  }

  async open(page, view = "queue") {
    await page.goto(this.link());
    await expect(page.getByRole("navigation")).toBeVisible();
    await go(page, view);
  }
}

export async function go(page, view) {
  await page.evaluate((hash) => (location.hash = hash), `#/${view}`);
}

export const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
export const press = (page, name) => button(page, name).first().click();
export const see = (page, text) => expect(page.locator("body")).toContainText(text);
export const writes = (file, content) => ({ tool: "Write", input: { file_path: file, content } });

/** No serious fault for axe, and nothing wider than the window. It leaves a picture to look at. */
export async function inspect(page, name) {
  // A pressed button is dim until it has its answer, or its question is asked.
  await expect(page.locator('body:not(:has(dialog[open])) [aria-busy="true"]')).toHaveCount(0);
  await page.screenshot({ path: plain.info().outputPath(`${name}.png`) });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      name,
    )
    .toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), name)
    .toBeLessThanOrEqual(0);
}

export const test = plain.extend<{ home: Home }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from this.
  home: async ({}, use) => {
    const keeper = spawn(`${build}/tests/sealed-home`, { stdio: ["pipe", "pipe", "inherit"] });
    const home = new Home(JSON.parse(String(await once(keeper.stdout, "data"))));
    home.cmdq("config", "set", "notify.desktop", "false");
    home.serve();
    await use(home);
    keeper.stdin.end();
    await once(keeper, "exit");
  },
  page: async ({ page, home }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`a script opened ${dialog.message()}`));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("request", (request) => {
      if (!request.url().replace("blob:", "").startsWith(home.url) && /^(blob:)?http/.test(request.url()))
        faults.push(`it asked for ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});
