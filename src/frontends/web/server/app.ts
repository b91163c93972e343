import { timingSafeEqual } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { refusalOf } from "../../invoke.ts";
import { PAGE_STYLES } from "../page/styles.ts";
import { pathOf, VIEWS } from "../shared/routes.ts";
import { SHARED_STYLES } from "../shared/styles.ts";
import { OPERATIONS } from "./answer.ts";
import type { Dispatcher } from "./dispatcher.ts";

const MAX_BODY_BYTES = 4 * 2 ** 20;
// Any port, since a forwarded one differs from the one that is listened on.
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" fill="none" stroke="#4a7be0" stroke-width="2" stroke-linecap="round"><path d="M8 1v14M4.5 4h7M2.5 8h11M4.5 12h7"/></svg>`;

const SHELL = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Spine</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/page.css">
<script defer src="/page.js"></script>
<body><noscript>The dashboard needs JavaScript. <code>spine drift --out drift.html</code> writes a page that does not.</noscript></body>
</html>
`;

function refuse(context: Context, status: ContentfulStatusCode, code: string, message: string, hint: string): Response {
  return context.json({ error: { code, message, hint } }, status);
}

function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** The page, which holds no data, and a route behind the token for each operation that is offered to it. */
export function appOf(dispatcher: Dispatcher, token: string): Hono {
  const app = new Hono();
  const [own, none] = [["'self'"], ["'none'"]];
  const openPrinted = "Open the URL that `spine serve` printed.";
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      xFrameOptions: "DENY",
      contentSecurityPolicy: {
        ...{ defaultSrc: none, baseUri: none, formAction: none, frameAncestors: none },
        ...{ scriptSrc: own, styleSrc: own, imgSrc: own, connectSrc: own },
      },
    }),
    async (context, next) => {
      context.header("Cache-Control", "no-store");
      const { host = "", origin } = context.req.header();
      if (OWN_HOST.test(host) && (origin === undefined || origin === `http://${host}`)) return next();
      return refuse(context, 403, "foreign", "The dashboard answers only its own page, on this machine.", openPrinted);
    },
  );
  app.use(
    "/api/*",
    async (context, next) =>
      isSame(context.req.header("authorization") ?? "", `Bearer ${token}`)
        ? next()
        : refuse(context, 401, "no-token", "This page lacks the running dashboard's token.", openPrinted),
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError: (context) =>
        refuse(context, 413, "too-long", "The request is over 4 MiB.", "Put the text in a file and name the file."),
    }),
  );

  for (const name of OPERATIONS.keys()) {
    app.post(pathOf(name), async (context) => {
      const input: unknown = await context.req.json().catch(() => null);
      if (typeof input !== "object" || input === null || Array.isArray(input))
        return refuse(context, 400, "bad-input", "The body is not a JSON object.", "Send {} for no input.");
      const { refused, json } = await dispatcher.answer(name, input as Record<string, unknown>);
      return context.body(json, refused ? 422 : 200, { "Content-Type": "application/json" });
    });
  }

  const files = [
    ["/page.js", "text/javascript", readFileSync(new URL("page.js", import.meta.url), "utf8")],
    ["/page.css", "text/css", SHARED_STYLES + PAGE_STYLES],
    ["/icon.svg", "image/svg+xml", ICON],
    ...Object.keys(VIEWS).map((path) => [path, "text/html", SHELL] as const),
  ] as const;
  for (const [path, type, text] of files)
    app.get(path, (context) => context.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  app.notFound((context) => refuse(context, 404, "not-offered", "The dashboard has no such route.", openPrinted));
  app.onError((error, context) => context.json(refusalOf(error), 500));
  return app;
}
