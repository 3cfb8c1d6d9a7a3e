import js from "@eslint/js";

export default [
  { ignores: [".venv/", "build/", "tests/widgets/", "**/site-packages/"] },
  js.configs.recommended,
  // TypeScript checks names, and knows the browser's.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  // The probe's parts share one scope, and Python calls their functions.
  {
    files: ["**/probe/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
