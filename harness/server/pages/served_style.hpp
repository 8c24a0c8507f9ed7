#pragma once

namespace espgrade {

/// What served pages need beyond the published site's style.
constexpr const char* served_style = R"css(
body { margin-top: 0 }
nav { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1.25rem; margin-bottom: 1.75rem;
  border-bottom: 1px solid var(--rule) }
nav a { padding: .8rem 0 .6rem; border-bottom: 2px solid transparent; color: var(--soft);
  text-decoration: none }
nav a:hover, nav a[aria-current] { color: var(--ink); border-color: var(--first) }
nav .who { display: flex; flex: 1 1 7rem; justify-content: end; align-items: baseline; gap: 1rem;
  min-width: 0; white-space: nowrap }
nav .who b { overflow: hidden; text-overflow: ellipsis }
form button { padding: .55rem 1.1rem; border: 1px solid var(--first); border-radius: .4rem;
  font: inherit; font-weight: 600; color: var(--paper); background: var(--first); cursor: pointer }
form button.other { color: var(--first); background: none }
form button.link { padding: .6rem 0; border: 0; font-weight: 400; color: var(--first); background: none }
.card { margin: 1.25rem 0; padding: 1rem 1.25rem; border: 1px solid var(--rule); border-radius: .6rem }
.card label { display: block; font-weight: 600 }
.card input { box-sizing: border-box; width: 100%; margin: .5rem 0 1rem; padding: .5rem; font-weight: 400 }
.card input[type=file] { padding: .8rem; border-style: dashed; background: var(--tint) }
.card p { margin-bottom: 0 }
::file-selector-button { margin-right: .8rem; padding: .3rem .8rem; border: 1px solid var(--plain);
  border-radius: .4rem; font: inherit; color: inherit; background: var(--paper); cursor: pointer }
.buttons { display: flex; flex-wrap: wrap; gap: .75rem }
.state .badge { padding: .2rem .9rem; font-size: 1.1rem; font-weight: 600 }
.result .outcome h2 { display: none } /* The badge has said it. */
td:first-child a { white-space: nowrap }
code { font-size: .85em; overflow-wrap: anywhere }
@media (max-width: 34rem) {
  nav { gap: 0 .9rem; font-size: .9rem } .card { padding: .8rem } .buttons button { flex: 1 1 auto }
  td time { white-space: normal } }
)css";

} // namespace espgrade
