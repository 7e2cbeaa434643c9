// tools/lint installs the linters in build/node.
import { createRequire } from "node:module";

const require = createRequire(new URL("build/node/", import.meta.url));

export default [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { globals: require("globals").browser },
    rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" },
  },
];
