/** What the dashboard adds to the styles that it shares with the reports. */
export const PAGE_STYLES = `
html { scrollbar-gutter: stable; scroll-padding: 64px 0; }
.top { position: sticky; top: 0; z-index: 1; background: var(--panel); border-bottom: 1px solid var(--line); }
.top > div { max-width: 1240px; margin: 0 auto; padding: 0 20px; display: flex; flex-wrap: wrap; align-items: center; gap: 0 8px; }
.top h1 { font-size: 15px; }
.workspace { max-width: 220px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; margin-right: 16px; }
nav { display: flex; }
nav a { padding: 12px 12px 10px; color: var(--soft); border-bottom: 2px solid transparent; }
nav a:hover, .tiles a:hover { color: var(--ink); text-decoration: none; }
nav a[aria-current] { color: var(--ink); border-color: var(--info); }
.tiles a { color: inherit; display: grid; }
.tiles a:hover .tile { border-color: var(--soft); }
.columns { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 14px; }
.columns li.padded { padding-block: 7px; }
.grows { flex: 1 1 0; }
.keys { text-align: center; font-size: 12px; padding-top: 10px; }
kbd { font: 11px var(--mono); padding: 0 4px; border: 1px solid var(--line); border-radius: 3px; }
.waiting { animation: appear 0.3s 0.2s backwards; }
@keyframes appear { from { opacity: 0; } }

button, input, select, textarea {
  font: inherit; color: var(--ink); background: var(--panel); border: 1px solid var(--line); border-radius: 6px;
  padding: 4px 10px; min-height: 30px;
}
button { cursor: pointer; white-space: nowrap; }
button:hover { background: var(--sunken); }
button:disabled, button[aria-busy="true"] { opacity: 0.5; cursor: default; }
button.primary { background: var(--info); border-color: var(--info); color: var(--panel); font-weight: 500; }
button.primary:focus-visible { outline-offset: 2px; }
button.suggested { border-color: var(--info); color: var(--info); }
button.quiet { border: 0; background: none; color: var(--info); padding: 2px 0; min-height: 0; }
button.more { padding: 5px 14px; }
.finding button { min-height: 0; padding: 2px 10px; }
.finding button::first-letter { text-transform: uppercase; }
[type="checkbox"] { min-height: 0; margin: 0 4px 0 0; vertical-align: middle; }
textarea { resize: vertical; }
.field { display: grid; gap: 3px; }
dialog { width: min(680px, 94vw); padding: 18px; color: inherit; background: var(--panel); border: 1px solid var(--line); border-radius: 10px; }
dialog::backdrop { background: #0007; }
dialog h2 { font-size: 16px; }
.refusal { padding: 9px 14px; border-radius: 6px; background: color-mix(in srgb, var(--bad) 10%, transparent); }
.refusal strong { color: var(--bad); font-weight: 600; }
.notice {
  position: fixed; bottom: 18px; left: 50%; translate: -50%; max-width: 90vw; padding: 9px 16px;
  background: var(--panel); border: 1px solid var(--soft); border-radius: 8px; box-shadow: 0 4px 18px #0003;
}
.notice:empty { opacity: 0; pointer-events: none; }

.meter { display: flex; gap: 2px; height: 10px; margin: 5px 0 -6px; }
.meter span, .pips span { background: var(--tone); border-radius: 2px; min-width: 3px; }
.trend { display: block; width: 100%; }
.trend polygon { fill: var(--bad); opacity: 0.08; }
.trend polyline { fill: none; stroke: var(--bad); stroke-width: 1.5; }
.trend line { stroke: var(--line); }
.trend circle { fill: var(--tone); }
.pips { display: flex; gap: 2px; }
.pips span { width: 6px; height: 11px; }
.diff { max-height: 65vh; overflow: auto; padding: 6px 0; }
.diff div { padding: 0 14px; white-space: pre; overflow: hidden; text-overflow: ellipsis; color: var(--soft); }
.diff .file { color: var(--ink); font-weight: 600; padding-top: 6px; }
.diff :is(.good, .bad) { color: var(--ink); white-space: pre-wrap; overflow-wrap: anywhere; background: color-mix(in srgb, var(--tone) 13%, transparent); }

.filters { display: flex; flex-wrap: wrap; gap: 8px; }
.filters select { field-sizing: content; max-width: 150px; padding-inline: 6px; }
.filters [type="date"] { padding-inline: 6px; }
.filters .line { gap: 4px; }
#search { flex: 1 1 130px; min-width: 0; }
.segments { display: flex; }
.segments button { border-radius: 0; margin-left: -1px; color: var(--soft); }
.segments :first-child { border-radius: 6px 0 0 6px; margin: 0; }
.segments :last-child { border-radius: 0 6px 6px 0; }
.segments [aria-pressed="true"] { color: var(--info); background: color-mix(in srgb, var(--info) 12%, var(--panel)); }
.card { display: flex; align-items: baseline; gap: 10px; width: 100%; padding: 6px 14px; border: 0; background: none; text-align: left; }
.card { content-visibility: auto; contain-intrinsic-size: auto 21px; }
.card .title { flex: 1 1 200px; overflow: hidden; text-overflow: ellipsis; }
.card[aria-expanded="true"] .title { white-space: normal; font-weight: 600; }
.card .remarks { display: flex; align-items: baseline; gap: 6px; font-size: 12px; max-width: 35%; overflow: hidden; }
.card .status { flex: 0 0 108px; }
.card time { flex: 0 0 96px; text-align: right; font-size: 12px; }
.nested { margin: 0 0 4px 22px; border-left: 1px solid var(--line); }
.record { display: grid; grid-template-columns: minmax(0, 1fr) 290px; gap: 14px 28px; padding: 14px; }
li > .record { margin: 2px 14px 12px; background: var(--page); border: 1px solid var(--line); border-radius: 6px; }
.record section h3 { font-size: 12px; }
.record li + li { margin-top: 3px; }
.typed { white-space: pre-wrap; max-height: 320px; overflow-y: auto; }
.facts { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 3px 14px; align-content: start; }
@media (max-width: 860px) {
  .columns, .record { grid-template-columns: minmax(0, 1fr); }
  .card time, .card .remarks, .card > .mono, .keys { display: none; }
  .card .title { white-space: normal; }
  .card .status { flex-basis: auto; }
  .nested { margin-left: 14px; }
  .top > div { padding-top: 8px; }
  .workspace { flex: 1 1 0; }
  nav { order: 1; width: 100%; }
}
`;
