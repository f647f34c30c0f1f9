// It is run from the top of the checkout, so that it reaches test/browser too.

import javascript from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  javascript.configs.recommended,
  { rules: { eqeqeq: ["error", "always", { null: "ignore" }], "prefer-const": "error" } },
  {
    files: ["ui/{scripts,src,test}/**/*.{js,ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // tsc knows the names.
      "no-undef": "off",
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: ["describe", "test"] }] },
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "What services print must stay text.",
        },
        {
          selector: "JSXIdentifier[name='dangerouslySetInnerHTML']",
          message: "What services print must stay text.",
        },
      ],
    },
  },
  {
    // Some of their functions run in the page.
    files: ["test/browser/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
