"use strict";
// Users' text only ever enters the page as text nodes. The page's policy makes innerHTML throw.

const byId = (id) => document.getElementById(id);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const ROLES = { c: "cause", q: "cue", e: "effect" };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** Names the fields of the arrays that report/content.py writes. */
function unpack(content) {
  const documents = content.documents.map(([source, name, columns]) => ({
    source, name: content.sources[source] ? name || content.sources[source] : `text ${name}`, columns,
  }));
  const relations = content.relations.map(([number, page, heading, status, sign, score, texts, roles]) => ({
    document: documents[number], page, heading, status, sign, score, texts, roles,
  }));
  const concepts = content.concepts.map(([name, ...wordings]) => ({ name, wordings, causes: [], effects: [] }));
  for (const [from, to, sign, hedged, offset, disputed, support, movements, quotes] of content.edges) {
    const edge = { cause: concepts[from], effect: concepts[to], sign, hedged, offset, disputed, support, movements, quotes };
    edge.cause.effects.push(edge);
    edge.effect.causes.push(edge);
  }
  return { ...content, documents, relations, concepts };
}

function highlighted(relation) {
  return element("p", "sentence", ...relation.texts.map((text, place) => {
    const role = ROLES[relation.roles[place]];
    return role ? Object.assign(element("mark", role, text), { title: role }) : text;
  }));
}

function whereFrom({ document: { name, columns }, page, heading }) {
  const place = [name, page && `page ${page}`, heading].filter(Boolean).join(" · ");
  if (!columns.length) return Object.assign(element("p", "place", place), { title: place });
  const list = element("dl", "");
  for (const [column, value] of columns) list.append(element("dt", "", column), element("dd", "", value));
  return element("details", "place", element("summary", "", place), list);
}

function showLeaders(list, leaders, concepts, centre) {
  for (const [number, count] of leaders) {
    const bar = element("span", "meter");
    bar.style.width = `${(100 * count) / leaders[0][1]}%`;
    const name = element("span", "name", concepts[number].name);
    list.append(element("li", "", button("", () => centre(concepts[number]), bar, name, element("span", "count", `${count}`))));
  }
  if (!leaders.length) list.append(element("li", "muted", "None asserted."));
}

function showReport(root, content) {
  const report = unpack(content);
  root.replaceChildren(byId("report-template").content.cloneNode(true));
  byId("totals").textContent = [
    `${plural(report.relations.length, "relation")} in ${plural(report.documents.length, "document")}`,
    plural(report.concepts.length, "concept"),
    plural(report.edges.length, "link"),
  ].join(" · ");
  byId("footer").textContent = "Found by causemine. These are claims that the texts make, as a model read them: check the quotes.";
  if (report.unplaced) {
    byId("footer").append(` In the table only, for want of two distinct concepts: ${plural(report.unplaced, "relation")}.`);
  }
  byId("nothing").hidden = report.relations.length > 0;
  byId("findings").hidden = report.relations.length === 0;
  byId("explorer").hidden = report.edges.length === 0;
  const centre = report.edges.length ? showPicture(report) : null;
  showLeaders(byId("drivers"), report.drivers, report.concepts, centre);
  showLeaders(byId("outcomes"), report.outcomes, report.concepts, centre);
  showTable(report);
}
