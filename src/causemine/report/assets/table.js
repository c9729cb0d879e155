
const ROWS_AT_A_TIME = 50;

function tableRow(relation) {
  return element("tr", "",
    element("td", "", highlighted(relation)),
    element("td", "", element("span", `badge ${relation.status}`, relation.status)),
    element("td", `sign ${relation.sign}`, relation.sign),
    element("td", "score", relation.score.toFixed(2)),
    element("td", "", whereFrom(relation)));
}

function holdsWord(relation, word) {
  const { document: source } = relation;
  relation.text ??= `${relation.texts.join("")} ${relation.heading ?? ""}`.toLowerCase();
  source.text ??= [source.name, ...source.columns.map(([, value]) => value)].join(" ").toLowerCase();
  return relation.text.includes(word) || source.text.includes(word);
}

/** Only the rows that have been asked for are in the page, which is what keeps a large report quick. */
function showTable({ relations, sources }) {
  const rows = byId("rows");
  let matches = relations;

  function showMore() {
    rows.append(...matches.slice(rows.children.length, rows.children.length + ROWS_AT_A_TIME).map(tableRow));
    byId("more-rows").hidden = rows.children.length === matches.length;
    byId("matches").textContent = `${matches.length.toLocaleString("en")} of ${plural(relations.length, "relation")}`;
  }

  function filter() {
    const [search, status, sign, score, source] = ["search", "status", "sign", "score", "source"].map((id) => byId(id).value);
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    matches = relations.filter((relation) =>
      (!status || relation.status === status) &&
      (!sign || relation.sign === sign) &&
      (!source || relation.document.source === Number(source)) &&
      Number(relation.score.toFixed(2)) >= Number(score) &&
      words.every((word) => holdsWord(relation, word)));
    rows.replaceChildren();
    showMore();
  }

  sources.forEach((name, number) => byId("source").append(new Option(name || "text", number)));
  byId("filters").addEventListener("input", filter);
  byId("more-rows").addEventListener("click", showMore);
  showMore();
}
