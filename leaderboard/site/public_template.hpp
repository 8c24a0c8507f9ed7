#pragma once

namespace espgrade {

constexpr const char* public_page_template = R"html(
<header>
<h1>{{title}}</h1>
<p><strong class="badge">{{status}}</strong> Speed ranking of <time>{{date}}</time>.</p>
</header>
<main>
{{^rankings}}<p>Nothing has been timed yet.</p>{{/rankings}}
{{#rankings}}
<section>
<h2>{{devices}}</h2>
<ul class="figures">{{#figures}}<li><b>{{text}}</b> {{label}}</li>{{/figures}}</ul>
<p class="aside">{{terms}}</p>
<p hidden class="search"><label>Find a name <input type="search"></label> <output></output></p>
<div class="scrolls">
<table class="sorts" id="rows-{{number}}">
<thead><tr><th scope="col" aria-sort="ascending">Rank</th><th scope="col" class="words">Name</th>
<th scope="col">{{unit}}</th><th scope="col">Of yard&shy;stick</th>
{{#has_speed_up}}<th scope="col">Speed-up</th>{{/has_speed_up}}
{{#has_bonus}}<th scope="col">{{bonus_title}}</th>{{/has_bonus}}</tr></thead>
<tbody>
{{#rows}}<tr id="{{id}}"><td data-key="{{rank}}">{{rank}}{{tie}} <small class="{{move_style}}">{{move}}</small></td>
<th scope="row" class="words">{{name}}</th>
<td data-key="{{key}}">{{speed}} <small>±&nbsp;{{uncertainty}}%</small></td>
<td data-key="{{key}}">{{share}}%</td>
{{#has_speed_up}}<td data-key="{{key}}">{{speed_up}}×</td>{{/has_speed_up}}
{{#has_bonus}}<td data-key="{{bonus}}">{{bonus}}</td>{{/has_bonus}}</tr>
{{/rows}}
</tbody>
</table>
</div>
<p class="aside">{{legend}}</p>
<div class="pair">
<figure><figcaption>The class and the references, in {{unit}}</figcaption>{{{field_chart}}}</figure>
<figure><figcaption>Over the semester, in {{unit}}</figcaption>{{{progress_chart}}}</figure>
</div>
<dl>{{#facts}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/facts}}</dl>
</section>
{{/rankings}}
<section>
<h2>How it was measured</h2>
<dl>{{#method}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/method}}</dl>
<p>The ranking as <a href="ranking.csv{{query}}">CSV</a> and <a href="ranking.json{{query}}">JSON</a>.</p>
</section>
</main>
)html";

constexpr const char* course_page_template = R"html(
<header>
<h1>{{title}}</h1>
<p>Speed rankings of <time>{{date}}</time>.</p>
</header>
<main>
{{^assignments}}<p>No assignment has a ranking yet.</p>{{/assignments}}
{{#assignments}}
<section>
<h2><a href="{{address}}">{{name}}: {{heading}}</a></h2>
<p><strong class="badge">{{status}}</strong> {{count}} in the ranking.</p>
{{#has_rows}}<div class="scrolls"><table>
<thead><tr><th scope="col">Rank</th><th scope="col" class="words">Name</th><th scope="col">{{unit}}</th><th scope="col">Of yard&shy;stick</th></tr></thead>
<tbody>{{#rows}}<tr id="{{id}}"><td>{{rank}}{{tie}}</td><th scope="row" class="words">{{name}}</th><td>{{speed}}</td><td>{{share}}%</td></tr>
{{/rows}}</tbody></table></div>{{/has_rows}}
</section>
{{/assignments}}
<p>All rankings as <a href="ranking.csv">CSV</a> and <a href="ranking.json">JSON</a>.</p>
</main>
)html";

} // namespace espgrade
