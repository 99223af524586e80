// The review queue from the keyboard. Without this script its buttons do the same.
"use strict";
(() => {
  const form = document.getElementById("queue");
  const help = document.getElementById("keys");
  const confirmation = document.getElementById("done");
  const items = [...form.querySelectorAll("[data-item]")];
  const fields = [...form.querySelectorAll("[data-typed]")]; // each is named FIELD:ITEM
  let current;

  function mark(item) {
    current?.classList.remove("current");
    current = item;
    current?.classList.add("current");
  }

  function go(item) {
    mark(item);
    item?.focus({ preventScroll: true });
    item?.scrollIntoView({ block: "nearest" });
  }

  function step(by) {
    const item = items[items.indexOf(current) + by];
    const link = document.querySelector(`.pages a[rel=${by > 0 ? "next" : "prev"}]`);
    if (item) go(item);
    else if (link) location.assign(by > 0 ? link.href : `${link.href}#last`);
  }

  const button = (within, key) => within?.querySelector(`button[data-key="${key}"]`);
  const press = (key) => button(current, key)?.click();
  const commands = {
    j: () => step(1),
    k: () => step(-1),
    a: press,
    r: press,
    1: press,
    2: press,
    c: () => {
      const correction = current?.querySelector(".correction");
      if (correction) correction.open = true;
      correction?.querySelector("input").focus();
    },
    n: () => current?.querySelector("input[name^='note:']")?.focus(),
    u: () => (button(confirmation, "u") ?? button(form, "u"))?.click(),
    "?": () => (help.open = !help.open),
  };

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.target.closest("input, textarea, select")) {
      if (event.key === "Escape" && form.contains(event.target)) go(current);
    } else if (Object.hasOwn(commands, event.key)) {
      event.preventDefault();
      // A key that is held down, or pressed while a save is under way, must not judge an item unseen.
      if (!form.ariaBusy && (!event.repeat || "jk".includes(event.key))) commands[event.key](event.key);
    }
  });
  form.addEventListener("focusin", (event) => mark(event.target.closest("[data-item]") ?? current));

  // The tab remembers what is typed and unsaved from one page of the queue to another.
  const stored = (field) => `${form.dataset.scope ?? ""}${field.name}`;
  for (const field of fields) {
    const isTick = field.type === "checkbox";
    const typed = sessionStorage.getItem(stored(field));
    if (typed !== null) {
      field[isTick ? "checked" : "value"] = typed;
      field.closest("details")?.setAttribute("open", "");
    }
    field.addEventListener("input", () => sessionStorage.setItem(stored(field), isTick && !field.checked ? "" : field.value));
  }
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) return event.preventDefault();
    form.ariaBusy = "true";
    const [action, item] = event.submitter.value.split(" ");
    const isSent = (field) => action === "accept-all" || field.name.endsWith(`:${item}`);
    for (const field of fields.filter(isSent)) sessionStorage.removeItem(stored(field));
  });
  // Someone who is typing when the next page arrives goes on typing, and gives no commands by mistake.
  addEventListener("pagehide", () => {
    const field = document.activeElement;
    if (form.ariaBusy && fields.includes(field)) sessionStorage.setItem("typing", field.name);
    form.ariaBusy = null;
  });

  const follows = (item) => !(confirmation.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_PRECEDING);
  const typing = fields.find((field) => field.name === sessionStorage.getItem("typing"));
  sessionStorage.removeItem("typing");
  help.hidden = false;
  mark(confirmation ? (items.find(follows) ?? items.at(-1)) : items.at(location.hash === "#last" ? -1 : 0));
  // The browser moves the focus to the address's fragment as the page loads, so this comes after that.
  addEventListener("load", () => {
    if (typing) typing.focus();
    else if (location.hash && !document.activeElement.matches("input")) go(current);
  });
})();
