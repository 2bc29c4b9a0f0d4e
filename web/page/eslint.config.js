import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["src/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**"],
    rules: {
      // What people and agents have written stays text.
      "no-restricted-syntax": [
        "error",
        "[name='dangerouslySetInnerHTML']",
        "[name='innerHTML']",
        "[name='outerHTML']",
      ],
    },
  },
);
