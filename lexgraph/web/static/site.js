// Conveniences only: every page works without them.
"use strict";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A list of choices under a field, filled from the server. `parts` gives a choice's pieces as [tag, text].
class Choices {
  found = [];
  active = -1;
  #pending;

  constructor(field, id, label, parts, choose) {
    const list = make("ul", { id, className: "suggestions", role: "listbox", hidden: true, ariaLabel: label });
    Object.assign(this, { field, list, parts, choose });
    field.after(list);
    field.ariaAutoComplete = "list";
    field.setAttribute("aria-controls", id);
    field.addEventListener("blur", () => this.close());
  }

  // Only the last request counts: an earlier one gives null.
  async ask(path, query) {
    this.#pending?.abort();
    const { signal } = (this.#pending = new AbortController());
    try {
      const response = await fetch(`${path}?${new URLSearchParams(query)}`, { signal });
      return response.ok ? await response.json() : [];
    } catch {
      return signal.aborted ? null : [];
    }
  }

  show(found) {
    this.found = found;
    this.list.replaceChildren(...found.map((choice, position) => this.#option(choice, position)));
    this.list.hidden = !found.length;
    if (this.field.role === "combobox") this.field.ariaExpanded = String(!this.list.hidden);
    this.#activate(-1);
  }

  close() {
    this.#pending?.abort();
    this.show([]);
  }

  // Whether the key was for the list. Enter is, once the arrows have picked a choice.
  press(key) {
    const { found, active } = this;
    if (!found.length) return false;
    if (key === "ArrowDown") this.#activate((active + 1) % found.length);
    else if (key === "ArrowUp") this.#activate((Math.max(active, 0) + found.length - 1) % found.length);
    else if (key === "Enter" && active >= 0) this.choose(found[active]);
    else if (key === "Escape") this.close();
    else return false;
    return true;
  }

  #option(choice, position) {
    const item = make("li", { id: `${this.list.id}-${position}`, role: "option", title: choice.description });
    item.append(...this.parts(choice).map(([tag, textContent]) => make(tag, { textContent })));
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.choose(choice);
    });
    return item;
  }

  #activate(position) {
    const items = [...this.list.children];
    this.active = position;
    items.forEach((item, each) => (item.ariaSelected = String(each === position)));
    if (position < 0) return this.field.removeAttribute("aria-activedescendant");
    this.field.setAttribute("aria-activedescendant", items[position].id);
    items[position].scrollIntoView({ block: "nearest" });
  }
}

// Suggestions under an input. With data-suggest="go", choosing one opens its page;
// with a kind, such as data-suggest="roleset", it fills in the id.
function suggestUnder(input, number) {
  const kind = input.dataset.suggest;
  const parts = ({ id, description, source }) => [["b", id], ["span", description], ["small", source]];
  const choices = new Choices(input, `suggestions-${number}`, "Suggestions", parts, (suggestion) => {
    if (kind === "go") location.assign(suggestion.address);
    else input.value = suggestion.id;
    choices.close();
  });
  Object.assign(input, { role: "combobox", ariaExpanded: "false" });
  input.addEventListener("input", async () => {
    const found = await choices.ask("/suggest", { q: input.value, kind: kind === "go" ? "" : kind });
    if (found) choices.show(found);
  });
  input.addEventListener("keydown", (event) => choices.press(event.key) && event.preventDefault());
}

// A box that keeps the rows or items, under the element that data-filter names, which hold its text.
function filterWith(input) {
  const rows = [...document.getElementById(input.dataset.filter).querySelectorAll(":scope > tbody > tr, :scope > li")];
  input.hidden = false;
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
}

// A phone shows no scroll bar until the table is touched.
function signalOverflow(box) {
  const hint = make("p", { className: "sideways", textContent: "Scroll sideways for more columns →", ariaHidden: "true" });
  new ResizeObserver(() => (box.scrollWidth > box.clientWidth + 1 ? box.before(hint) : hint.remove())).observe(box);
}

// What an address points to may be folded away.
function unfoldTarget() {
  const target = location.hash && document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const fold = target && target.closest("details");
  if (fold && !fold.open) {
    fold.open = true;
    target.scrollIntoView();
  }
}

document.querySelectorAll("[data-suggest]").forEach(suggestUnder);
document.querySelectorAll("[data-filter]").forEach(filterWith);
document.querySelectorAll(".scroll").forEach(signalOverflow);
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("search").select();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
});
