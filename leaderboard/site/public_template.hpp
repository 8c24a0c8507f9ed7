#pragma once

namespace espgrade {

/// The page reads without its script, which only adds sorting and searching.
constexpr const char* public_page_template = R"html({{{head}}}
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
<p class="skip"><a href="#table-{{number}}">Down to the ranking</a></p>
<div class="pair">
<figure><figcaption>The class and the references, in {{unit}}</figcaption>{{{field_chart}}}</figure>
<figure><figcaption>Over the semester, in {{unit}}</figcaption>{{{progress_chart}}}</figure>
</div>
<div id="table-{{number}}"></div>
<p hidden class="search"><label>Find a name <input type="search"></label> <output></output></p>
<div class="scrolls">
<table>
<thead><tr><th scope="col" aria-sort="ascending">Rank</th><th scope="col" class="words">Name</th>
<th scope="col">{{unit}}</th><th scope="col">Of yard&shy;stick</th>
{{#has_speed_up}}<th scope="col">Speed-up</th>{{/has_speed_up}}
{{#has_bonus}}<th scope="col">Bonus</th>{{/has_bonus}}</tr></thead>
<tbody>
{{#rows}}<tr><td data-key="{{rank}}">{{rank}}{{tie}} <small class="{{move_style}}">{{move}}</small></td>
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
<dl>{{#facts}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/facts}}</dl>
</section>
{{/rankings}}
<section>
<h2>How it was measured</h2>
<dl>{{#method}}<dt>{{label}}</dt><dd>{{text}}</dd>{{/method}}</dl>
<p>The ranking as <a href="ranking.csv">CSV</a> and <a href="ranking.json">JSON</a>.</p>
</section>
</main>
<script>
for (const table of document.querySelectorAll("table")) {
  const rows = [...table.tBodies[0].rows];
  const heads = [...table.tHead.rows[0].cells];
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const before = head.getAttribute("aria-sort");
      const rises = before ? before === "descending" : column < 2;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", rises ? "ascending" : "descending");
      table.tBodies[0].append(...[...rows].sort((first, second) => {
        const [a, b] = [first.cells[column], second.cells[column]];
        const order = a.dataset.key ? a.dataset.key - b.dataset.key
                                    : a.textContent.localeCompare(b.textContent);
        return rises ? order : -order;
      }));
    });
  });

  /** @param {string} text @returns {string} */
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const search = table.closest("section").querySelector(".search");
  search.hidden = false;
  search.addEventListener("input", (event) => {
    const wanted = plain(event.target.value.trim());
    rows.forEach((row) => { row.hidden = !plain(row.cells[1].textContent).includes(wanted); });
    search.querySelector("output").value =
      wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  });
}
</script>
</html>
)html";

} // namespace espgrade
