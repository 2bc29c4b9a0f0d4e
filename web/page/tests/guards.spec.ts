import { expect } from "@playwright/test";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { build, see, test } from "./home";

/** With the home's token, unless the headers have another. */
async function post(home, path, body = {}, headers = {}) {
  const sent = request(home.url + path, {
    method: "POST",
    headers: { Authorization: `Bearer ${home.token}`, ...headers },
  });
  const [response] = await once(sent.end(typeof body === "string" ? body : JSON.stringify(body)), "response");
  const text = (await response.toArray()).join("");
  return { status: response.statusCode, headers: response.headers, body: JSON.parse(text) };
}

const statusOf = async (...given) => (await post(...given)).status;

test("the API answers what --json prints, and describes itself", async ({ home }) => {
  const added = await post(home, "/api/add", { prompt: "Later", path: home.path("shop"), todo: true });
  expect(home.cmdq("list")).toEqual([added.body]);
  expect((await post(home, "/api/list")).body).toEqual(home.cmdq("list"));
  for (const body of ["{", "[]", "[".repeat(100_000), { prompt: {}, path: "/" }, { prompt: "No path" }])
    expect(await statusOf(home, "/api/add", body)).toBe(400);
  expect(await statusOf(home, "/api/nothing")).toBe(404);
  const described = await fetch(`${home.url}/api/openapi.json`, {
    headers: { Authorization: `Bearer ${home.token}` },
  });
  expect((await described.json()).paths).toHaveProperty(["/api/add", "post"]);
});

test("every call needs a key, and wrong ones never lock out the right one", async ({ home }) => {
  expect((await fetch(`${home.url}/api/events`)).status).toBe(401);
  expect((await fetch(`${home.url}/api/list?token=${home.token}`, { method: "POST" })).status).toBe(401);
  const code = home.link().split("=")[1];
  expect(await statusOf(home, "/api/list", {}, { Authorization: `Bearer ${code}` })).toBe(401);
  const statuses = [];
  for (let tries = 0; tries < 25; tries++) statuses.push(await statusOf(home, "/login", { code: "wrong" }));
  expect([statuses[0], statuses[24]]).toEqual([401, 429]);
  expect(await statusOf(home, "/api/list")).toBe(200);
  expect(await statusOf(home, "/login", { code })).toBe(200);
});

test("an unknown host and a foreign origin are refused", async ({ home }) => {
  const from = (headers) => statusOf(home, "/api/list", {}, headers);
  for (const Host of ["desk.example", "localhost.example", "127.0.0.1:80.example"])
    expect(await from({ Host })).toBe(403);
  for (const Origin of ["https://other.example", "null", "http://127.0.0.1:1"])
    expect(await from({ Origin })).toBe(403);
  home.cmdq("config", "set", "web.public_url", "https://Desk.example/");
  expect(await from({ Host: "desk.example", Origin: "https://desk.example" })).toBe(200);
  expect(await from({ Host: "desk.example", Origin: "http://desk.example" })).toBe(403);
  expect(home.run(["config", "set", "web.public_url", "not an address"]).status).toBe(2);
});

test("bodies and connections have limits", async ({ home }) => {
  expect(await statusOf(home, "/api/add", "", { "Content-Length": 33 << 20 })).toBe(413);
  expect(await statusOf(home, "/login", "", { "Content-Length": 1025 })).toBe(413);
  expect(await statusOf(home, "/api/add", "", { "Content-Encoding": "gzip" })).toBe(411);
  const idle = Array.from({ length: 70 }, () => connect(Number(new URL(home.url).port), "127.0.0.1"));
  await Promise.all(idle.map((socket) => once(socket, "connect")));
  expect(await statusOf(home, "/api/list")).toBe(503);
  idle.forEach((socket) => socket.destroy());
  await expect.poll(() => statusOf(home, "/api/list")).toBe(200);
});

test("a link works once, and no key is left where it could be read", async ({ page, browser, home }) => {
  home.write("bin/browser", '#!/bin/sh\necho "$@" > "$HOME/opening" && mv "$HOME/opening" "$HOME/opened"\n');
  home.shell("chmod +x ../bin/browser");
  home.run(["web"], { env: { BROWSER: "browser" } });
  await expect.poll(() => home.shell("ls ..")).toContain("opened");
  const link = home.read("opened").trim();
  const response = await page.goto(link);
  expect(response.headers()["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  await see(page, "Nothing is queued.");
  expect(page.url()).toBe(`${home.url}/`);
  expect(await page.context().cookies()).toEqual([]);

  const key = await page.evaluate(() => localStorage.getItem("key"));
  const readable = link + home.shell("ps -eww -o args; find ../cmdq -name '*.log' -exec cat {} +");
  expect([key, home.token].filter((secret) => readable.includes(secret))).toEqual([]);
  const other = await browser.newPage();
  await other.goto(link);
  await see(other, "This browser has no key.");
});

test("a device that is revoked is shut out at once", async ({ page, home }) => {
  expect(home.run(["web", "pair"]).stdout).toContain("█▀▀▀▀▀█");
  await page.goto(home.cmdq("web", "pair", "My phone").url);
  await see(page, "Nothing is queued.");
  expect(home.cmdq("web", "devices").map((device) => device.name)).toEqual(["My phone"]);
  home.cmdq("web", "revoke", "my PHONE");
  await see(page, "This browser has no key.");
});

test("no agent gets a key", async ({ home }) => {
  for (const words of [["web"], ["web", "pair"]]) {
    const { status, stdout } = home.run([...words, "--json"], { env: { CLAUDECODE: "1" } });
    expect([status, stdout.includes("http")]).toEqual([1, false]);
  }
  const program = `${build}/bin/cmdq`;
  home.script({
    Try: [{ tool: "Bash", input: { command: `${program} web --json; ${program} web pair` } }, {}],
  });
  home.cmdq("add", "--allow", "Bash", "Try it");
  await home.reaches(1, "done");
  expect(home.read("requests.jsonl")).toContain("cmdq: ");
  expect(home.read("requests.jsonl")).not.toContain(home.url);
});

test("billing and bypassing are consented to only at a terminal", async ({ home }) => {
  for (const key of [
    "claude.api_billing",
    "codex.api_billing",
    "claude.bypass_consent",
    "codex.bypass_consent",
  ]) {
    expect(await statusOf(home, "/api/config.set", { key, value: ["true"], yes: true })).toBe(409);
    expect(home.run(["config", "get", key]).stdout).toBe("false\n");
  }
  for (const [key, value] of [
    ["run.pass_env", "CORP_KEY"],
    ["run.permission_mode", "bypassPermissions"],
  ]) {
    expect(await statusOf(home, "/api/config.set", { key, value: [value], yes: true })).toBe(409);
  }
  const task = {
    prompt: "Anything",
    path: home.path("shop"),
    permission_mode: "bypassPermissions",
    yes: true,
  };
  expect(await statusOf(home, "/api/add", task)).toBe(409);
  expect(home.cmdq("list")).toEqual([]);
});

test("web.enabled starts the server with the broker", async ({ home }) => {
  home.cmdq("web", "--stop");
  home.cmdq("config", "set", "web.port", new URL(home.url).port);
  home.cmdq("config", "set", "web.enabled", "true");
  home.cmdq("restart");
  await expect
    .poll(() =>
      fetch(home.url).then(
        ({ ok }) => ok,
        () => false,
      ),
    )
    .toBe(true);
});
