// The SPARQL console: completion, and answers that leave the editor as it is. The form works without it.
// `make` and `Choices` are in site.js.
"use strict";

const form = document.getElementById("console");
const editor = form.elements.query;

// A textarea cannot style its text or say where its caret is. A copy that wraps alike can.
const mirror = make("div", { className: "mirror", ariaHidden: "true" });
editor.before(mirror);

function alignMirror() {
  mirror.style.width = `${editor.clientWidth}px`;
  mirror.style.height = `${editor.clientHeight}px`;
  mirror.scrollTop = editor.scrollTop;
}

// Returns the element that holds the text from start to end.
function mirrored(start, end, tag) {
  const text = editor.value;
  const part = make(tag, { textContent: text.slice(start, end) });
  mirror.replaceChildren(text.slice(0, start), part, `${text.slice(end)}\n`);
  alignMirror();
  return part;
}

// Errors

function markError() {
  const { line, column } = document.getElementById("error")?.dataset ?? {};
  editor.ariaInvalid = line ? "true" : null;
  if (!line) return mirror.replaceChildren();
  const lines = editor.value.split("\n");
  // The server counts characters, and a string counts UTF-16's units.
  const before = [...(lines[line - 1] ?? "")].slice(0, column - 1).join("");
  let start = [...lines.slice(0, line - 1), before].join("\n").length;
  const [word] = editor.value.slice(start).match(/^(?:[?$]?[\p{L}\d_:-]+|\S)?/u);
  editor.setSelectionRange(start, start);
  const end = start + word.length;
  if (!word) start = Math.max(0, start - 1); // the query ends too early
  const mark = mirrored(start, end, "mark");
  const top = mark.offsetTop - editor.scrollTop;
  if (top < 0 || top + mark.offsetHeight > editor.clientHeight) editor.scrollTop = mark.offsetTop - editor.clientHeight / 2;
  alignMirror();
  editor.focus({ preventScroll: true });
}

// Running

let running;

async function run(event) {
  event.preventDefault();
  choices.close();
  running?.abort(); // which stops the last query on the server too
  running = new AbortController();
  const address = `/query?${new URLSearchParams(new FormData(form))}`;
  const outcome = document.getElementById("outcome");
  outcome.ariaBusy = "true";
  try {
    const answer = await (await fetch(address, { signal: running.signal })).text();
    const page = new DOMParser().parseFromString(answer, "text/html");
    if (!page.getElementById("outcome")) throw new Error((page.querySelector("main") ?? page.body).textContent);
    show(page);
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
    shown = location.search;
  } catch (error) {
    if (error.name === "AbortError") return;
    outcome.replaceChildren(make("p", { className: "notice error", id: "error", role: "alert", textContent: `No answer: ${error.message}` }));
  }
  outcome.ariaBusy = null;
  reveal();
}

function show(page) {
  const focused = document.activeElement.id;
  // The page keeps its height, or a shorter answer would pull the scroll back.
  document.querySelector("main").style.minHeight = `${scrollY + innerHeight}px`;
  for (const id of ["parameters", "outcome"]) document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  form.querySelectorAll("[data-suggest]").forEach((input, number) => suggestUnder(input, `console-${number}`));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// Scrolls only if the error, or the start of the results, is off the screen.
function reveal() {
  markError();
  document.querySelector("#error, #outcome tbody tr, #outcome p")?.scrollIntoView({ block: "nearest" });
}

// Completion

const choices = new Choices(editor, "completions", "Completions", (one) => [["b", one.text], ["span", one.description]], choose);

// The name that ends at the caret. In a comment, a string or an IRI, and for a variable, there is none.
function typedName() {
  const before = editor.value.slice(0, editor.selectionStart);
  const [last] = [...before.matchAll(/#.*|"""[^]*?(?:"""|$)|"(?:\\.|[^"\n])*"?|'(?:\\.|[^'\n])*'?|<[^<>\s]*>?|[?$@]?[\p{L}\d_][\p{L}\d_:.%~-]*/gu)].slice(-1);
  return last && last.index + last[0].length === before.length && /^\p{L}/u.test(last[0]) ? last[0] : "";
}

async function complete(isAsked) {
  const typed = typedName();
  // Keywords are typed in capitals, and `a` is one.
  if (!isAsked && !typed.includes(":") && !/^[a-z]\w/.test(typed)) return choices.close();
  const found = await choices.ask("/complete", { q: typed });
  if (!found) return;
  choices.show(found.length === 1 && found[0].text === typed ? [] : found);
  const { list } = choices;
  if (list.hidden) return;
  const place = mirrored(editor.selectionStart - typed.length, editor.selectionStart, "span");
  list.style.top = `${place.offsetTop + place.offsetHeight - editor.scrollTop}px`;
  list.style.left = `${Math.max(0, Math.min(place.offsetLeft, editor.offsetWidth - list.offsetWidth))}px`;
}

function choose({ text }) {
  editor.setSelectionRange(editor.selectionStart - typedName().length, editor.selectionStart);
  document.execCommand("insertText", false, text); // unlike setRangeText, it can be undone
  if (!text.endsWith(":")) choices.close();
}

function press(event) {
  if (event.key === " " && event.ctrlKey) complete(true);
  else if (!choices.found.length || event.ctrlKey || event.metaKey) return;
  else if (event.key === "Tab" && !event.shiftKey) choose(choices.found[Math.max(choices.active, 0)]);
  else if (!choices.press(event.key)) return choices.close();
  event.preventDefault();
}

let shown = location.search;
addEventListener("popstate", () => location.search === shown || location.reload());
form.addEventListener("submit", run);
editor.addEventListener("input", () => {
  mirror.replaceChildren();
  complete(false);
});
editor.addEventListener("keydown", press);
editor.addEventListener("scroll", alignMirror);
editor.addEventListener("mousedown", () => choices.close());
new ResizeObserver(alignMirror).observe(editor);
markError();
