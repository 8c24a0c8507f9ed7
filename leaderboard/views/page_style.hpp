#pragma once

namespace espgrade {

constexpr const char* page_style =
    R"css(:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif;
  --paper: #fff; --ink: #1c2330; --soft: #566173; --rule: #d9dee7; --tint: #f2f5f9;
  --first: #1f63b0; --second: #b85000; --plain: #9aa5b5; --good: #1a7240; --bad: #b3261e;
  --third: #7a3e9d; --added: #e2f5e8; --removed: #fdebe9; --marked: #fff3d6 }
@media (prefers-color-scheme: dark) { :root {
  --paper: #12161d; --ink: #e6eaf0; --soft: #a3adbd; --rule: #333c4a; --tint: #1b212b;
  --first: #74b2ff; --second: #ffa052; --plain: #657185; --good: #6fd39a; --bad: #ff938a;
  --third: #d2a8ff; --added: #16301f; --removed: #3a1c1b; --marked: #382e14 } }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; color: var(--ink);
  background: var(--paper); overflow-wrap: break-word }
h1 { font-size: clamp(1.5rem, 5vw, 2.2rem); line-height: 1.2; margin: 0 0 .5rem }
h2 { font-size: 1.25rem; margin: 2rem 0 .75rem }
a, .up { color: var(--first) }
.down { color: var(--second) }
small, dt, footer, output, .aside { color: var(--soft) }
footer, .aside { font-size: .875rem }
:focus-visible { outline: 2px solid var(--first); outline-offset: 2px }
.badge { display: inline-block; padding: .1rem .6rem; margin-right: .3rem; border: 1px solid; border-radius: 1rem;
  font-size: .875rem; color: var(--first) }
.badge.good { color: var(--good) } .badge.bad { color: var(--bad) }
.badge.neither { color: var(--soft) }
.notice { padding: .7rem 1rem; border-left: 4px solid var(--second); border-radius: .3rem;
  background: var(--tint) }
.comment { border-color: var(--first); white-space: pre-wrap }
.outcome { margin: 1rem 0; padding: .2rem 1.25rem; border: 1px solid var(--rule);
  border-left: 4px solid var(--plain); border-radius: .5rem }
.outcome.good { border-left-color: var(--good) } .outcome.bad { border-left-color: var(--bad) }
.outcome h2 { margin: 1rem 0 .5rem } .outcome h2 small { font-size: .875rem; font-weight: 400 }
.outcome .badge { font-size: 1.1rem } .outcome .message { font-size: 1.1rem }
.code { margin: 0 0 1rem; padding-bottom: .5rem; border: 1px solid var(--rule); border-radius: .5rem;
  overflow: hidden; font-size: .85rem }
.code figcaption { padding: .4rem .75rem; background: var(--tint) }
.code code { display: block; position: relative; min-height: 1.5em; padding: 0 .5rem 0 6.5ch;
  font: 1em/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4 }
.code code::before { content: attr(data-line); position: absolute; left: 0; width: 5ch;
  text-align: right; color: var(--soft) }
.code code[id] { background: var(--marked); scroll-margin-top: 30vh }
.code .added { background: var(--added) } .code .removed { background: var(--removed) }
.code hr { border: 0; border-top: 1px dashed var(--plain) }
code .keyword { color: var(--first) } code .comment { color: var(--soft); font-style: italic }
code .literal { color: var(--good) } code .number { color: var(--second) }
code .directive { color: var(--third) }
.finding { margin: .3rem .75rem .3rem 6.5ch; padding: .3rem .6rem; border-left: 3px solid var(--second);
  background: var(--tint) }
.finding.fault, .finding.cause { border-color: var(--bad) }
.advice { display: grid; gap: .75rem; padding: 0; list-style: none; counter-reset: step }
.advice li { position: relative; padding: .8rem 1rem .8rem 3.2rem; border-radius: .5rem; background: var(--tint); counter-increment: step }
.advice li::before { content: counter(step); position: absolute; left: .9rem; width: 1.6rem; border-radius: 50%;
  line-height: 1.6rem; text-align: center; font-weight: 600; color: var(--paper); background: var(--second) }
.advice h3 { margin: 0; font-size: 1.05rem }
.advice h3 a { margin-left: .4rem; font-weight: 400; white-space: nowrap }
.advice p { margin: .3rem 0 0 }
.advice .evidence { color: var(--soft); white-space: pre-line }
.profile { margin-bottom: 2rem }
.profile figure p { margin: .3rem 0 }
.profile figcaption .badge { font-weight: 400 }
.costly td { vertical-align: baseline }
.costly td:last-child { width: 100% }
.costly td:first-child { white-space: nowrap }
.costly code { font-size: .85em; color: var(--soft); overflow-wrap: anywhere }
.profile .code code { padding-right: 6ch }
.code summary { display: block; margin: 0 }
.code summary:hover code, .code details[open] summary code { box-shadow: inset 3px 0 var(--first) }
.code summary code::before { color: var(--first) }
.code code[data-share]::after { content: attr(data-share); position: absolute; top: 0; right: 1ch; font-weight: 600 }
.code code[id].heat-0 { background: rgb(255 120 0 / .05) }
.code code[id].heat-1 { background: rgb(255 120 0 / .11) }
.code code[id].heat-2 { background: rgb(255 120 0 / .19) }
.code code[id].heat-3 { background: rgb(255 120 0 / .28) }
.code code[id].heat-4 { background: rgb(255 120 0 / .38) }
.compiled { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0 1rem; margin: .5rem .75rem }
.compiled p { grid-column: 1 / -1; margin: 0 0 .4rem }
.compiled pre { max-height: 18rem; overflow-y: auto; margin: .2rem 0 .4rem; font-size: .95em; overflow-wrap: anywhere }
.assignment { margin-top: 3rem; border-top: 2px solid var(--plain) }
.assignment > h2:first-child { font-size: 1.6rem }
summary { cursor: pointer; margin-bottom: .5rem }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .75rem;
  padding: 0; list-style: none; font-size: .875rem; color: var(--soft) }
.figures li { padding: .6rem .8rem; border-radius: .5rem; background: var(--tint) }
.figures b { display: block; font-size: 1.6rem; line-height: 1.2; color: var(--ink) }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr));
  gap: 1.5rem 3rem; margin: 1.5rem 0 }
figure { margin: 0 }
figcaption { font-weight: 600; margin-bottom: .5rem }
.chart { overflow: visible; font-size: 13px; fill: var(--soft) }
.chart .first { fill: var(--first) } .chart .second { fill: var(--second) }
.chart .third { fill: var(--third) }
.chart .track { fill: var(--tint) }
line.roof { stroke: var(--ink); stroke-width: 2 }
.chart .plain { fill: var(--plain) } .chart circle { fill-opacity: .85 }
line.first { stroke: var(--first); stroke-width: 2.5; stroke-linecap: round }
line.second { stroke: var(--second); stroke-width: 2 }
line.dashed { stroke-dasharray: 4 3 } line.rule { stroke: var(--rule) }
line.path { stroke: var(--plain); stroke-width: 1.5 }
.finding.comment { border-color: var(--first) }
.panels { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem; text-align: center }
.panels svg { outline: 1px solid var(--rule) }
.scrolls { overflow-x: auto } time { white-space: nowrap }
pre { padding: .75rem; border-radius: .5rem; background: var(--tint); font-size: .85rem;
  white-space: pre-wrap }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .45rem .6rem; text-align: right; border-bottom: 1px solid var(--rule) }
thead th { font-size: .875rem; color: var(--soft); vertical-align: bottom }
.words, .left, tr > :first-child, .history th, .history td { text-align: left }
.history, .cases { margin-bottom: 1.25rem } .history td, .history tbody th { vertical-align: baseline }
.history p { margin: 0 0 .2rem } .history small, .stacked small { display: block }
small { font-weight: 400 }
.search:not([hidden]) { display: flex; flex-wrap: wrap; align-items: baseline; gap: .5rem 1rem }
tbody .words { font-weight: 600; overflow-wrap: anywhere }
@media (min-width: 34rem) { .many-columns tbody .words, .many-columns td.left { min-width: 9rem } }
tbody tr:hover { background: var(--tint) }
th button { padding: 0; border: 0; font: inherit; color: inherit; text-align: inherit;
  background: none; cursor: pointer }
[aria-sort=ascending] button::after { content: "\a0↑" }
[aria-sort=descending] button::after { content: "\a0↓" }
input { width: 10rem }
input, select { margin-left: .4rem; padding: .3rem .5rem; max-width: 100%; font: inherit; color: inherit;
  background: var(--paper); border: 1px solid var(--plain); border-radius: .4rem }
dl { display: grid; grid-template-columns: fit-content(11rem) minmax(0, 1fr); gap: .4rem 1.25rem }
.review { grid-template-columns: fit-content(18rem) minmax(0, 1fr); max-height: 24rem; overflow-y: auto }
dd { margin: 0; white-space: pre-wrap }
@media (max-width: 34rem) {
  table { font-size: .8rem } thead th { font-size: .7rem } th, td { padding: .4rem .2rem }
  body { padding: 0 .5rem } tbody .words { min-width: 4.6rem; font-weight: 400 }
  td .badge { margin: 0; padding: 0 .4rem; font-size: .75rem } .optional { display: none }
  .outcome { padding: .2rem .7rem } .code { font-size: .72rem } .finding { margin-left: .75rem }
  td small { display: block } dl { display: block } dd { margin-bottom: .6rem } }
)css";

} // namespace espgrade
