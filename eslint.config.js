import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

/** Imports run one way: a folder imports only from the rows below its own. */
const LAYERS = [
  ["cli"],
  ["worker"],
  ["api", "activities", "local"],
  ["ingest", "delivery", "temporal"],
  ["registry", "prices"],
  ["sources"],
  ["store", "kit"],
  ["runtime"],
  ["model"],
];

const restrict = (folder, ...patterns) => ({
  files: [`${folder}/**/*.{ts,tsx}`],
  ignores: ["**/*.test.ts"],
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});

const layering = LAYERS.flatMap((layer, depth) =>
  layer.map((name) => {
    const barred = [...LAYERS.slice(0, depth + 1).flat(), "adapters"].filter((other) => other !== name);
    return restrict(name === "activities" ? name : `src/${name}`, {
      regex: `^(\\.\\./)+(src/)?(${barred.join("|")})/`,
      message: `${name} imports only from the layers below it.`,
    });
  }),
);

export default defineConfig(
  { ignores: ["dist", ".bridgeflow"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
    },
  },
  { files: ["**/*.test.ts", "test/**/*.ts"], extends: [typescript.configs.disableTypeChecked] },
  { files: ["**/*.js"], languageOptions: { globals: { URL: "readonly", console: "readonly" } } },
  layering,
  restrict("adapters", {
    regex: "^(?!\\.\\./src/kit/(index|families/[\\w-]+)\\.js$)",
    message: "An adapter imports only the kit.",
  }),
  restrict("web", { regex: "/src/(?!model/)", message: "The console runs in a browser: it imports only the model." }),
  restrict(
    "workflows",
    {
      regex: "^(?!\\./|\\.\\./src/model/|\\.\\./activities/|@temporalio/(workflow|common)$)",
      message: "Workflows do no I/O: they import only the model.",
    },
    { regex: "^\\.\\./activities/", allowTypeImports: true, message: "Workflows import only the activities' types." },
  ),
);
