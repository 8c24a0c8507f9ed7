#pragma once

namespace espgrade {

/// Adds sorting, searching and filtering to the tables of class "sorts", which read well without
/// it. A page that replaces its tables calls addTableControls again, and the reader's choices are
/// kept.
constexpr const char* table_script =
    R"js(/** @typedef {{column: number, rises: boolean, wanted: string, filters: Object<string, string>}} Choice */
/** @type {Map<string, Choice>} */
const choices = new Map();

/** @param {string} text @returns {string} */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {HTMLTableElement} table @returns {void} */
function addControlsTo(table) {
  const rows = [...table.tBodies[0].rows];
  const heads = [...table.tHead.rows[0].cells];
  const search = table.closest("section").querySelector(".search");
  const choice = choices.get(table.id) ?? { column: 0, rises: true, wanted: "", filters: {} };
  choices.set(table.id, choice);

  /** @returns {void} */
  const sort = () => {
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[choice.column].setAttribute("aria-sort", choice.rises ? "ascending" : "descending");
    table.tBodies[0].append(...[...rows].sort((first, second) => {
      const [a, b] = [first.cells[choice.column], second.cells[choice.column]];
      const order = a.dataset.key ? a.dataset.key - b.dataset.key
                                  : a.textContent.localeCompare(b.textContent);
      return choice.rises ? order : -order;
    }));
  };
  /** @returns {void} */
  const filter = () => {
    const wanted = plain(choice.wanted.trim());
    const tags = Object.entries(choice.filters).filter(([, value]) => value);
    const round = choice.filters.Round ?? "";
    // A verdict within a round says all, and may be that the round was missed.
    const needed = tags.filter(([name]) => name !== "Round" || !choice.filters.Verdict)
      .map(([name, value]) => `${name}/${name === "Verdict" ? round : ""}/${value}`);
    rows.forEach((row) => {
      const own = JSON.parse(row.dataset.tags ?? "[]");
      row.hidden = !plain(row.cells[1].textContent).includes(wanted) ||
                   !needed.every((tag) => own.includes(tag));
    });
    search.querySelector("output").value =
      wanted || tags.length ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  };

  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.id = `${table.id}-${column}`;
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      choice.rises = choice.column === column ? !choice.rises : column < 2;
      choice.column = column;
      sort();
    });
  });
  const field = search.querySelector("input");
  field.id = `${table.id}-search`;
  field.value = choice.wanted;
  field.addEventListener("input", () => { choice.wanted = field.value; filter(); });
  search.querySelectorAll("select").forEach((list) => {
    list.id = `${table.id}-${list.name}`;
    list.value = choice.filters[list.name] ?? "";
    choice.filters[list.name] = list.value;
    list.addEventListener("change", () => { choice.filters[list.name] = list.value; filter(); });
  });
  search.hidden = false;
  if (choice.column !== 0 || !choice.rises) sort();
  filter();
}

/** @returns {void} */
function addTableControls() {
  document.querySelectorAll("table.sorts").forEach(addControlsTo);
}
addTableControls();
)js";

} // namespace espgrade
