// Bundles the dashboard's script for the browser.
import { build } from "rolldown";

await build({
  input: "src/frontends/web/page/main.tsx",
  platform: "browser",
  output: { file: "dist/page.js", format: "iife", minify: true },
});
