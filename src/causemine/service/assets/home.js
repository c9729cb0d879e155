
const chosenFiles = new Set();

function showChosen() {
  byId("chosen").replaceChildren(...[...chosenFiles].map((file) => {
    const chip = button("chip", () => { chosenFiles.delete(file); showChosen(); }, `${file.name} ×`);
    chip.setAttribute("aria-label", `Remove ${file.name}`);
    return chip;
  }));
  byId("column").hidden = ![...chosenFiles].some((file) => /\.(csv|tsv|xlsx?|jsonl?|parquet)\b/i.test(file.name));
}

function addFiles(files) {
  // The same file added twice would count as two documents that agree.
  const same = (one, other) => ["name", "size", "lastModified"].every((field) => one[field] === other[field]);
  for (const file of files) if (![...chosenFiles].some((other) => same(file, other))) chosenFiles.add(file);
  showChosen();
}

function showMessages(id, messages) {
  byId(id).replaceChildren(...messages.map((message) => element("li", "", message)));
}

function offer(id, data, type) {
  URL.revokeObjectURL(byId(id).href);
  byId(id).hidden = !data;
  if (data) byId(id).href = URL.createObjectURL(new Blob([data], { type }));
}

function showAnswer({ content, page, sheet, notes = [], problems = [] }) {
  showMessages("notes", notes);
  showMessages("problems", problems);
  offer("page", page, "text/html");
  offer("sheet", content && sheet && Uint8Array.from(atob(sheet), (byte) => byte.charCodeAt(0)), "application/octet-stream");
  if (content) showReport(byId("report"), content);
  else byId("report").replaceChildren();
}

async function ask() {
  const form = new FormData();
  // As a file, since a form's plain fields are limited to 1 MB.
  if (byId("text").value.trim()) form.append("files", new Blob([byId("text").value]), "pasted.txt");
  for (const file of chosenFiles) form.append("files", file);
  if (!form.has("files")) return { problems: ["Paste some text or add a file first."] };
  if (!byId("column").hidden) form.append("text_column", byId("column").value);
  try {
    const response = await fetch("report", { method: "POST", body: form });
    const answer = await response.json();
    return response.ok ? answer : { problems: [`Not done: ${answer.detail}.`] };
  } catch {
    return { problems: ["The service gave no answer. Check that causemine serve is running, and that the files still exist."] };
  }
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("run").disabled = true;
  byId("progress").textContent = "Reading…";
  const answer = await ask();
  byId("run").disabled = false;
  byId("progress").textContent = answer.content ? plural(answer.content.relations.length, "relation") : "";
  showAnswer(answer);
});
byId("files").addEventListener("change", (event) => {
  addFiles(event.target.files);
  event.target.value = "";
});

// The whole window takes a drop: beside the box, a browser would leave the page to open the file.
for (const kind of ["dragover", "dragleave", "drop"]) {
  window.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("ready", kind === "dragover");
    if (kind === "drop") addFiles(event.dataTransfer.files);
  });
}
