import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/.*/", "build/", "dist/"] },
  js.configs.recommended,
  {
    files: ["src/petard/web/static/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // A missing variable with one of these names would silently be the window's.
      "no-restricted-globals": ["error", "close", "event", "find", "length", "name", "open", "origin", "screen", "status", "top"],
    },
  },
];
