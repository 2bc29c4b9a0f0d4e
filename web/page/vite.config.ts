import { defineConfig } from "vite";

// The names are fixed, since the server has the files compiled in and lets nothing be cached.
export default defineConfig({
  build: {
    outDir: "../built",
    emptyOutDir: true,
    modulePreload: false,
    license: { fileName: "licenses.txt" },
    rollupOptions: { output: { entryFileNames: "page.js", assetFileNames: "page[extname]" } },
  },
});
