import js from "@eslint/js";
import globals from "globals";
import tsconfig from "./tsconfig.json" with { type: "json" };

export default [
  // The files that have no types are not linted either.
  { ignores: tsconfig.exclude },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
