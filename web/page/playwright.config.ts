import { defineConfig } from "@playwright/test";

// A shorter one shows a failure sooner, while a test is being written.
const patience = 1000 * Number(process.env.CMDQ_PATIENCE ?? 60);

export default defineConfig({
  testDir: "tests",
  outputDir: `${process.env.CMDQ_BUILD ?? "../../build"}/page-tests`,
  reporter: "list",
  fullyParallel: true,
  workers: 2,
  timeout: 4 * patience,
  expect: { timeout: patience },
  use: { launchOptions: { executablePath: "/usr/bin/chromium" }, actionTimeout: patience },
  projects: [
    { name: "desk", use: { viewport: { width: 1440, height: 900 } } },
    {
      name: "phone",
      testIgnore: "guards.spec.ts",
      use: { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "dark" },
    },
    // No tests: scripts/bench and scripts/screenshot run these.
    { name: "bench", testMatch: "bench.ts", use: { viewport: { width: 1440, height: 900 } } },
    { name: "picture", testMatch: "picture.ts", use: { viewport: { width: 1280, height: 720 } } },
  ],
});
