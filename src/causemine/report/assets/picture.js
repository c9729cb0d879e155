
const LINKS_AT_FIRST = 7;
const QUOTES_AT_FIRST = 4;
const SUGGESTIONS = 12;
const SYMBOLS = { promotes: "+", inhibits: "−", affects: "~", mixed: "±" };

/** Shows the first few items, and more each time that a button is pressed. */
function showInSteps(list, items, step, render, afterwards = () => {}) {
  const next = items.slice(0, step).map(render);
  list.append(...next);
  if (items.length > step) {
    const more = element("li", "", button("more", () => {
      more.remove();
      const [first] = showInSteps(list, items.slice(step), step * 2, render, afterwards);
      (first.querySelector("button") ?? first).focus({ preventScroll: true });
      afterwards();
    }, `${(items.length - step).toLocaleString("en")} more`));
    list.append(more);
  }
  return next;
}

function showQuotes(edge, relations) {
  const title = element("h3", "", element("mark", "cause", edge.cause.name), " → ", element("mark", "effect", edge.effect.name));
  const panel = byId("quotes");
  panel.replaceChildren(title);
  if (edge.disputed) panel.append(element("p", "warning", "The sources disagree: a quote denies this link or gives it the opposite sign."));
  for (const status of ["asserted", "hedged", "denied"]) {
    const quotes = edge.quotes.filter(([number]) => relations[number].status === status);
    if (!quotes.length) continue;
    const list = element("ul", "");
    const documents = new Set(quotes.map(([number]) => relations[number].document)).size;
    const counts = `${plural(quotes.length, "quote")} in ${plural(documents, "document")}`;
    panel.append(element("h4", "", element("span", `badge ${status}`, status), counts), list);
    showInSteps(list, quotes, QUOTES_AT_FIRST, ([number, sign, movement]) => {
      const reading = status !== "denied" && element("p", `reading ${sign}`, `${sign}: ${movement}`);
      const quote = element("li", "quote", highlighted(relations[number]), reading, whereFrom(relations[number]));
      return Object.assign(quote, { tabIndex: -1 });
    });
  }
}

/** Curves from each link's label to the centre. On a narrow screen the style sheet hides them. */
function drawWires(picture) {
  const wires = picture.querySelector("svg");
  const frame = picture.getBoundingClientRect();
  const hub = picture.querySelector(".centre").getBoundingClientRect();
  const paths = [];
  for (const side of ["causes", "effects"]) {
    const labels = [...picture.querySelectorAll(`#${side} .edge`)];
    labels.forEach((label, place) => {
      const box = label.getBoundingClientRect();
      const node = label.parentElement.querySelector(".node").getBoundingClientRect();
      const y = box.top + box.height / 2 - frame.top;
      const hubY = hub.top - frame.top + (hub.height * (place + 1.5)) / (labels.length + 2);
      const [start, from, to, end] = (side === "causes"
        ? [node.right, box.right, hub.left - 7, hub.left - 1]
        : [hub.right, hub.right, box.left, node.left - 1]).map((x) => x - frame.left);
      const [y1, y2] = side === "causes" ? [y, hubY] : [hubY, y];
      const bend = (from + to) / 2;
      const line = `M${start} ${y1}H${from}C${bend} ${y1} ${bend} ${y2} ${to} ${y2}H${end - 5}`;
      for (const [kind, shape] of [["line", line], ["tip", `M${end} ${y2}l-7 -3.5v7z`], ["grip", line]]) {
        const path = document.createElementNS(wires.namespaceURI, "path");
        path.setAttribute("d", shape);
        path.setAttribute("class", `${kind} ${label.dataset.look}`);
        path.classList.toggle("chosen", label.getAttribute("aria-pressed") === "true");
        path.addEventListener("click", () => label.click());
        paths.push(path);
      }
    });
  }
  wires.replaceChildren(...paths);
}

/** Sets up the picture, and returns the function that centres it on a concept. */
function showPicture({ concepts, relations }) {
  const picture = byId("picture");
  const redraw = () => drawWires(picture);
  let current;

  function choose(edge, label) {
    for (const other of picture.querySelectorAll(".edge")) other.setAttribute("aria-pressed", other === label);
    showQuotes(edge, relations);
    redraw();
  }

  function link(edge, neighbour) {
    // An offset worked against the movement that the text explains, so it never wears a driver's colour.
    const look = `${edge.offset ? "offset" : edge.sign}${edge.hedged ? " unsure" : ""}`;
    const verb = edge.offset ? "offsets" : `${SYMBOLS[edge.sign]} ${edge.sign}`;
    const label = button(`edge ${look}`, () => {
      choose(edge, label);
      byId("quotes").focus({ preventScroll: true });
      byId("quotes").querySelector("li").scrollIntoView({ block: "nearest" });
    }, verb, element("b", "", `${edge.support}`));
    label.dataset.look = look;
    label.setAttribute("aria-label", `${edge.cause.name} ${verb} ${edge.effect.name}, ${plural(edge.support, "document")}: show quotes`);
    const detail = element("span", "detail",
      edge.hedged && element("span", "badge hedged", "hedged"),
      edge.disputed && element("span", "badge denied", "disputed"),
      edge.movements.replace(/^present → present( ×\d+)?$/, ""));
    const node = button("node", () => centre(neighbour), element("span", "name", neighbour.name), detail);
    return neighbour === edge.cause ? element("li", "link", node, label) : element("li", "link", label, node);
  }

  function draw(concept) {
    current = concept;
    const also = concept.wordings.slice(0, 3).join("; ") + (concept.wordings.length > 3 ? "; …" : "");
    byId("centre").replaceChildren(element("span", "name", concept.name), also && element("span", "detail", `also: ${also}`));
    byId("centre").title = concept.wordings.join("; ");
    for (const label of picture.querySelectorAll(".of")) label.textContent = ` of ${concept.name}`;
    const shown = [];
    for (const [side, end] of [["causes", "cause"], ["effects", "effect"]]) {
      const edges = concept[side].filter((edge) => byId("with-hedged").checked || !edge.hedged);
      byId(side).replaceChildren(edges.length ? "" : element("li", "none", `No ${side} found`));
      showInSteps(byId(side), edges, LINKS_AT_FIRST, (edge) => link(edge, edge[end]), redraw);
      shown.push(...edges.slice(0, 1));
    }
    byId("quotes").replaceChildren();
    if (shown.length) choose(shown[0], picture.querySelector(".edge"));
    else redraw();
  }

  function centre(concept) {
    draw(concept);
    byId("centre").focus({ preventScroll: true });
    byId("explorer").scrollIntoView({ block: "start" });
  }

  function suggest() {
    const words = byId("concept-search").value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length ? concepts.filter((concept) => {
      concept.text ??= [concept.name, ...concept.wordings].join("\n").toLowerCase();
      return words.every((word) => concept.text.includes(word));
    }) : [];
    const isExact = (concept) => concept.text.split("\n").includes(words.join(" "));
    const best = [...found.filter(isExact), ...found.filter((concept) => !isExact(concept))].slice(0, SUGGESTIONS);
    byId("suggestions").replaceChildren(...best.map((concept) => button("chip", () => centre(concept), concept.name)));
    if (words.length && !found.length) byId("suggestions").append("No concept has these words.");
    if (found.length > SUGGESTIONS) byId("suggestions").append(`and ${(found.length - SUGGESTIONS).toLocaleString("en")} more`);
    return best;
  }

  byId("concept-search").addEventListener("input", suggest);
  byId("concept-search").addEventListener("keydown", (event) => {
    const [first] = event.key === "Enter" ? suggest() : [];
    if (first) centre(first);
  });
  byId("with-hedged").addEventListener("change", () => draw(current));
  new ResizeObserver(redraw).observe(picture);
  draw(concepts.slice(0, 5).find(({ causes, effects }) => causes.length && effects.length) ?? concepts[0]);
  return centre;
}
