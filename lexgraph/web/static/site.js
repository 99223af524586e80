// Conveniences only: every page works without them.
"use strict";

// Suggestions under an input. With data-suggest="go", choosing one opens its page;
// with a kind, such as data-suggest="roleset", it fills in the id.
function suggestUnder(input, number) {
  const kind = input.dataset.suggest;
  const list = Object.assign(document.createElement("ul"), {
    id: `suggestions-${number}`, className: "suggestions", role: "listbox", hidden: true, ariaLabel: "Suggestions",
  });
  input.after(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  let found = [], active = -1, pending;

  function show(suggestions) {
    found = suggestions;
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function option(suggestion, position) {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${position}`, role: "option" });
    for (const [tag, text] of [["b", suggestion.id], ["span", suggestion.description], ["small", suggestion.source]]) {
      item.append(Object.assign(document.createElement(tag), { textContent: text }));
    }
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      choose(suggestion);
    });
    return item;
  }

  function activate(position) {
    active = position;
    [...list.children].forEach((item, each) => (item.ariaSelected = String(each === active)));
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[active].id);
  }

  function choose(suggestion) {
    if (kind === "go") location.assign(suggestion.address);
    else input.value = suggestion.id;
    close();
  }

  function close() {
    pending?.abort();
    show([]);
  }

  input.addEventListener("input", async () => {
    pending?.abort();
    pending = new AbortController();
    const query = new URLSearchParams({ q: input.value, kind: kind === "go" ? "" : kind });
    try {
      const response = await fetch(`/suggest?${query}`, { signal: pending.signal });
      show(response.ok ? await response.json() : []);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (!found.length) return;
    if (event.key === "ArrowDown") activate((active + 1) % found.length);
    else if (event.key === "ArrowUp") activate((Math.max(active, 0) + found.length - 1) % found.length);
    else if (event.key === "Enter" && active >= 0) choose(found[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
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
  const hint = Object.assign(document.createElement("p"), {
    className: "sideways", textContent: "Scroll sideways for more columns →", ariaHidden: "true",
  });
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
