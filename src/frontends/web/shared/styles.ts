/** The look of both the dashboard and the HTML reports. */
export const SHARED_STYLES = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f6f4, #131517);
  --panel: light-dark(#ffffff, #1b1e21);
  --sunken: light-dark(#f2f3f1, #23272b);
  --line: light-dark(#e1e2df, #2f343a);
  --ink: light-dark(#1d2126, #e3e6e9);
  --soft: light-dark(#5f6770, #9aa3ad);
  --good: light-dark(#18713f, #62c98d);
  --warn: light-dark(#8d5a00, #e2b155);
  --bad: light-dark(#b82f2a, #f4857d);
  --info: light-dark(#2a5cc4, #86aefc);
  --other: light-dark(#7547b8, #bf9ff5);
  --mono: ui-monospace, "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.good { --tone: var(--good); } .warn { --tone: var(--warn); } .bad { --tone: var(--bad); }
.info { --tone: var(--info); } .other { --tone: var(--other); } .plain { --tone: var(--soft); }
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--ink);
  font: 13.5px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  font-variant-numeric: tabular-nums;
}
main { max-width: 1240px; margin: 0 auto; padding: 20px 20px 60px; }
main, .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; align-content: start; }
h1 { font-size: 20px; margin: 0; letter-spacing: -0.01em; }
h2, h3 { font-size: inherit; margin: 0; font-weight: 600; }
p, ul, ol, dl, dd, pre { margin: 0; padding: 0; }
ul, ol { list-style: none; }
a { color: var(--info); text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 2px solid var(--info); outline-offset: -1px; border-radius: 4px; }
code, pre, .mono { font-family: var(--mono); font-size: 12px; }
code { background: var(--sunken); border-radius: 4px; padding: 1px 5px; overflow-wrap: anywhere; }
summary { cursor: pointer; }
.soft { color: var(--soft); font-weight: 400; }
.toned { color: var(--tone); }
.words { overflow-wrap: anywhere; unicode-bidi: isolate; min-width: 0; }
.nowrap { white-space: nowrap; }
.line { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 10px; }
.push { margin-left: auto; }
.padded { padding: 10px 14px; }
.scrolls { overflow-x: auto; }

.panel { background: var(--panel); border: 1px solid var(--line); border-radius: 8px; min-width: 0; }
.panel > header, .panel > summary { padding: 9px 14px; }
.panel > summary > * { display: inline; margin-right: 10px; }
.panel > * + *, .rows > * + * { border-top: 1px solid var(--line); }
.empty { padding: 22px 14px; color: var(--soft); text-align: center; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 14px; }
.tile { padding: 10px 14px; color: inherit; }
.tile > * { display: block; border: 0 !important; }
.tile strong { font-size: 22px; line-height: 1.35; font-weight: 600; letter-spacing: -0.02em; color: var(--tone, inherit); }
.tile small { font-size: 12px; }
.badge {
  display: inline-block; padding: 0 7px; border-radius: 9px; font-size: 11.5px; font-weight: 500; line-height: 19px;
  white-space: nowrap; color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent);
}

table { width: 100%; border-collapse: collapse; }
th, td { padding: 6px 14px; text-align: left; vertical-align: baseline; font-weight: 400; }
thead th { color: var(--soft); font-size: 12px; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
td.words, th.words { min-width: 140px; }
.number { text-align: right; }
.grid td, .grid thead th + th { text-align: center; border-left: 1px solid var(--line); padding-inline: 10px; }
.grid .differs { background: color-mix(in srgb, var(--bad) 7%, transparent); }

.flow { display: grid; grid-template-columns: 1fr minmax(0, 460px) 1fr; margin: 0; padding: 14px 14px 10px; }
.flow svg { width: 100%; }
.flow ul { display: grid; }
.flow li {
  grid-area: 1 / 1; display: flex; align-items: center; gap: 4px; padding-inline: 8px 0; font-size: 12.5px; white-space: nowrap;
  border-inline: solid var(--tone); border-inline-width: 6px 0;
}
.flow ul:first-child li { justify-content: end; padding-inline: 0 8px; border-inline-width: 0 6px; }
.flow figcaption { grid-column: 1 / -1; margin-top: 10px; font-size: 12px; text-align: center; }
.flow path { fill: var(--tone); opacity: 0.3; }
.flow path:hover { opacity: 0.6; }

.finding { padding: 11px 14px; display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 8px; }
.side { padding: 6px 10px; background: var(--sunken); border-radius: 5px; border-left: 2px solid var(--tone); }
.side > * + * { margin-top: 5px; }
@media (max-width: 560px) {
  main { padding-inline: 10px; }
  table { font-size: 12px; }
  .tile strong { font-size: 18px; }
  th, td, .grid td, .grid thead th + th { padding-inline: 4px; }
  tr > :first-child { padding-left: 14px; }
  tr > :last-child { padding-right: 10px; }
}
`;
