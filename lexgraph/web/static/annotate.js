// The annotator's and the adjudicator's page. Each key changes the reading at once, and the outbox saves it.
"use strict";

const $ = (id) => document.getElementById(id);
const settings = $("work").dataset, STATES = JSON.parse(settings.titles);
const JUMP_WORDS = 5; // where no tree shows the likely arguments
const LEAVING = ["finish", "not-predicate", "auxiliary"];
const MOVING = ["back", "forth", "previous", "next", "next-lemma"];

let occurrence = null, reading = {};
let cursor = 1, anchor = 1; // the selection's two ends
let cardsState = null, asked = null;
let leftForAdding = null; // the occurrence to go back to once a missed predicate is finished

const outbox = new Outbox(settings.base, settings.by, {
  changed: showSaving,
  saved(step, answer) {
    if (outbox.problem) say();
    if (step.at !== occurrence?.at) return;
    const { reading: saved, seen, ...standing } = answer;
    Object.assign(occurrence, standing, step.seen === occurrence.seen ? { seen } : {});
    if (!outbox.waiting.length && occurrence.seen === seen) reading = saved;
    show();
  },
  refused(step, error) {
    if (error.status === 409) return enqueue(showRefused);
    // What cannot be finished is still kept.
    if (step.reading.done && !outbox.waiting.length) {
      const unfinished = { ...step.reading, done: false };
      if (step.at === occurrence?.at) reading = unfinished;
      outbox.add(step.at, unfinished, step.seen);
    } else if (step.at === occurrence?.at) {
      reload(); // or each later step would carry the same fault, and be lost
    }
    say(`${step.reading.done ? "Not finished" : "Not saved"}: ${error.message}.`);
  },
});

// Showing.

function say(text = "") {
  $("message").textContent = text;
}

function showSaving() {
  const count = outbox.waiting.length;
  const kept = `${count === 1 ? "1 step is" : `${count} steps are`} kept in this browser, and will be sent again.`;
  $("saving").textContent = !count ? (occurrence?.is_begun ? "Saved" : "") : outbox.problem ? `Not saved yet: ${outbox.problem}. ${kept}` : "Saving…";
  $("saving").classList.toggle("warning", Boolean(count && outbox.problem));
}

function show() {
  const isGuess = occurrence.is_guessed && ["verdict", "roleset", "arguments"].every((name) => reading[name] === occurrence.start[name]);
  const who = Object.keys(occurrence.readings).length ? [element("span", "who", "Result")] : [];
  const badges = [
    isGuess && `guessed by ${settings.guessedBy}`,
    occurrence.is_added && (occurrence.is_begun || occurrence.state ? "added" : "not added yet"),
    occurrence.awaited.length && `waits for ${occurrence.awaited.join(" and ")}`,
  ];
  $("lemma").textContent = occurrence.lemma;
  Object.assign($("state"), { textContent: STATES[occurrence.state] ?? "", hidden: !occurrence.state });
  $("position").textContent = occurrence.state ? `${occurrence.position} of ${occurrence.total}, ${occurrence.left} left` : "";
  $("summary").replaceChildren(...who, ...summaryOf({ ...reading, lemma: reading.lemma !== occurrence.lemma && reading.lemma }), ...badges.filter(Boolean).map((text) => element("span", "badge", text)));
  $("sentence").replaceChildren(...wordsOf(occurrence, reading));
  for (const card of cards()) card.ariaCurrent = String(card.dataset.key === reading.roleset);
  showCursor();
  showSaving();
}

function showCursor() {
  const [first, last] = selection();
  for (const word of $("sentence").querySelectorAll(".word")) {
    const number = Number(word.dataset.word);
    word.classList.toggle("selected", first <= number && number <= last);
    word.classList.toggle("cursor", number === cursor);
  }
  const words = occurrence.words.slice(first - 1, last).map(([form]) => form);
  $("spoken").textContent = [...words, argumentAtCursor()?.label ?? ""].join(" ");
}

const cards = () => [...$("rolesets").children];
const chosenCard = () => cards().find((card) => card.dataset.key === reading.roleset);
const selection = () => [Math.min(cursor, anchor), Math.max(cursor, anchor)];
const argumentAtCursor = (list = argumentsOf(reading)) => list.find((each) => each.first <= cursor && cursor <= each.last);

// Only the list scrolls, so that the sentence stays where it is.
function showChosenCard() {
  const list = $("rolesets").parentElement, card = chosenCard();
  list.scrollTop = card ? card.offsetTop - (list.clientHeight - Math.min(card.offsetHeight, list.clientHeight)) / 2 : 0;
}

async function loadCards(of = occurrence, own = reading) {
  const named = [own, ...Object.values(of.readings)].map((each) => each.roleset).filter(Boolean);
  const query = [["lemma", own.lemma || of.lemma], ...named.map((key) => ["also", key]), ...(cardsState === null ? [] : [["has", cardsState]])];
  const answer = await outbox.ask("rolesets", query);
  if ("cards" in answer) $("rolesets").innerHTML = answer.cards;
  cardsState = answer.state;
  $("unframed").hidden = cards().length > 0;
}

async function present(answer, history = "push") {
  await loadCards(answer, answer.reading);
  if (answer.at !== occurrence?.at) cursor = anchor = answer.word;
  [occurrence, reading] = [answer, answer.reading];
  const isFresh = !answer.is_begun && !Object.keys(answer.readings).length;
  if (isFresh && !reading.roleset && cards().length === 1) reading.roleset = cards()[0].dataset.key;
  $("shown").hidden = false;
  $("finished").hidden = true;
  [$("before").textContent, $("after").textContent] = answer.around;
  $("readings").replaceChildren(...readingsOf(answer, settings.language));
  const address = `?at=${answer.at}`;
  if (location.search !== address) window.history[`${history}State`](null, "", address);
  show();
  showChosenCard();
  if (answer.state === "changed") say("This has come back for a look: its roleset, or a reading of it, has changed. Enter confirms it.");
}

// Nothing moves on while a step waits, so what is typed always belongs to the sentence in sight.
async function settle() {
  if (!(await outbox.flush())) throw new Error(outbox.problem);
}

async function go(query, history) {
  await settle();
  if (outbox.refused.length) return showRefused();
  const answer = await outbox.ask("occurrence", query);
  if (answer.at) return present(answer, history);
  if (["next", "previous"].includes(query.move)) return say(`This is the ${query.move === "next" ? "last" : "first"} of its lemma.`);
  $("finished").hidden = false;
}

function move(how) {
  leftForAdding = null;
  say();
  return go({ at: occurrence.at, move: how });
}

async function showRefused() {
  const step = outbox.refused[0];
  $("refused").hidden = !step;
  if (!step) return;
  await present(await outbox.ask("occurrence", { at: step.at }));
  const words = element("p", "words", ...wordsOf(occurrence, step.reading));
  const text = "This was changed elsewhere, perhaps in another tab. What is saved is below. This page had:";
  $("refused").firstElementChild.replaceChildren(text, element("p", "summary", ...summaryOf(step.reading)), words);
}

// Steps.

function save(changes) {
  say();
  reading = { ...reading, ...changes };
  // The roleset as it is shown, so that the step comes back if that has changed meanwhile.
  if (!reading.done || changes.done) reading.wording = chosenCard()?.dataset.wording ?? "";
  if (!reading.wording) reading.roleset = "";
  occurrence.is_begun = true;
  outbox.add(occurrence.at, reading, occurrence.seen);
  show();
}

const edit = (changes) => save({ verdict: "predicate", done: false, ...changes });

function choose(card) {
  if (!card) return;
  edit({ roleset: card.dataset.key });
  showChosenCard();
}

function chooseNext(step) {
  const all = cards(), at = all.indexOf(chosenCard());
  choose(all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length));
}

function mark(label) {
  const card = chosenCard(), list = argumentsOf(reading), [first, last] = selection();
  if (card && /^ARG(\d|A)$/.test(label) && !card.querySelector(`[data-label="${label}"]`)) return say(`${card.dataset.id} has no ${label}.`);
  if (first < last && first <= occurrence.word && occurrence.word <= last) return say("A span cannot run over the predicate: mark each side, and press c on the second.");
  const old = first === last && argumentAtCursor(list);
  put(old ? { ...old, label } : { label, head: first === last && settings.marking === "heads" ? first : 0, first, last });
  anchor = cursor;
  showCursor();
}

function put(argument) {
  const others = argumentsOf(reading).filter((each) => each.last < argument.first || argument.last < each.first);
  edit({ arguments: spelt([...others, argument]) });
}

function togglePrefix(prefix) {
  const old = argumentAtCursor();
  if (!old?.label.includes("ARG")) return say("Mark the argument first.");
  put({ ...old, label: (old.label.startsWith(prefix) ? "" : prefix) + old.label.replace(/^([RC]-)+/, "") });
}

async function finish(changes = {}) {
  const lacksRoleset = (changes.verdict ?? reading.verdict) === "predicate" && !chosenCard();
  if (lacksRoleset && !reading.unsure && !reading.arguments?.includes("?")) return say("Choose a roleset first, or mark it unsure.");
  save({ ...changes, done: true });
  await settle();
  if (!reading.done) return;
  const back = occurrence.is_added && leftForAdding;
  leftForAdding = null;
  await (back ? go({ at: back }) : move("pending"));
}

function take(other) {
  if (other) edit({ verdict: other.verdict, roleset: other.roleset ?? "", lemma: other.lemma ?? "", unsure: false, arguments: other.arguments?.replaceAll("?", "") ?? "" });
  showChosenCard();
}

function moveCursor(to, extend = false) {
  cursor = Math.max(1, Math.min(occurrence.words.length, to));
  if (!extend) anchor = cursor;
  showCursor();
  $("sentence").querySelector(".cursor").scrollIntoView({ block: "nearest" });
}

function jump(step) {
  const disputed = disputedArguments(occurrence.readings).map((each) => each.head || each.first);
  const stops = [...occurrence.stops, ...disputed, ...argumentsOf(reading).map((each) => each.head || each.first)];
  const ahead = stops.filter((word) => (word - cursor) * step > 0).sort((a, b) => (a - b) * step);
  const isNear = ahead.length && (occurrence.stops.length || Math.abs(ahead[0] - cursor) <= JUMP_WORDS);
  moveCursor(isNear ? ahead[0] : cursor + step * JUMP_WORDS);
}

function ask(question, value, then) {
  asked = then;
  $("asking").hidden = false;
  $("asking").querySelector("span").textContent = question;
  Object.assign($("asking").querySelector("input"), { value }).select();
}

function closeBoxes() {
  $("asking").hidden = $("modifiers").hidden = true;
  $("sentence").focus({ preventScroll: true });
}

const askNote = () => ask("Note", reading.note ?? "", (note) => note !== (reading.note ?? "") && save({ note }));

// The frameset editor's own form, sent from here so that the sentence stays.
async function showDraftForm(address, options) {
  const response = await fetch(address, options), saved = new URL(response.url).searchParams.get("saved");
  if (saved) {
    $("drafting").close();
    await loadCards(occurrence, { ...reading, roleset: `draft:${saved}` });
    return choose(cards().find((card) => card.dataset.key === `draft:${saved}`));
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html"), box = $("drafting").lastElementChild;
  box.replaceChildren(element("p", "sentence", occurrence.words.map(([form]) => form).join(" ")), ...page.querySelector("main").children);
  box.querySelectorAll("[data-suggest]").forEach((input, number) => suggestUnder(input, `draft-${number}`));
  if (!$("drafting").open) $("drafting").showModal();
  box.querySelector("[aria-invalid], [name=description]")?.focus();
}

async function resolveRefused(insist) {
  const step = outbox.refused[0];
  if (!step) return;
  if (insist) {
    await loadCards(occurrence, step.reading);
    reading = step.reading;
    save({});
  }
  outbox.forget(step);
  await settle();
  await showRefused();
}

const actions = {
  finish: () => finish(),
  "not-predicate": () => finish({ verdict: "not-predicate" }),
  auxiliary: () => finish({ verdict: "auxiliary" }),
  lemma: () => ask("Its right lemma. Leave this empty if the word is no predicate of any lemma.", "", async (lemma) => {
    if (!lemma) return finish({ verdict: "wrong-lemma" });
    await loadCards(occurrence, { lemma });
    edit({ lemma, roleset: cards().length === 1 ? cards()[0].dataset.key : "" });
  }),
  unsure() {
    const list = argumentsOf(reading), one = argumentAtCursor(list), isUnsure = !(one ?? reading).unsure;
    if (one) one.unsure = isUnsure;
    save(one ? { arguments: spelt(list) } : { unsure: isUnsure });
    if (isUnsure) askNote();
  },
  note: askNote,
  async undo() {
    await settle();
    await present(await outbox.undo());
    say("The last step is undone.");
  },
  first: () => take(Object.values(occurrence.readings)[0]),
  second: () => take(Object.values(occurrence.readings)[1]),
  restart: () => take(occurrence.start),
  back: () => jump(-1),
  forth: () => jump(1),
  phrase() {
    if (!occurrence.phrases.length) return say("This sentence has no tree: select its words with Shift and the arrows.");
    [anchor, cursor] = occurrence.phrases[cursor - 1];
    showCursor();
  },
  add() {
    if (cursor === occurrence.word) return say("Move to the word that was missed first.");
    leftForAdding = occurrence.at;
    return go({ at: occurrence.at.replace(/\d+$/, cursor) });
  },
  modifier: () => ($("modifiers").hidden = !$("modifiers").hidden),
  reference: () => togglePrefix("R-"),
  continuation: () => togglePrefix("C-"),
  particle: () => mark("C-V"),
  remove() {
    const [first, last] = selection(), list = argumentsOf(reading), kept = list.filter((each) => each.last < first || last < each.first);
    if (kept.length < list.length) edit({ arguments: spelt(kept) });
  },
  seek: () => ask("A roleset’s number, or a word of it", "", (text) => {
    const isNumbered = (card) => Number(card.dataset.id.split(".").at(-1)) === Number(text);
    const has = (part) => (card) => card.querySelector(part).textContent.toLowerCase().includes(text.toLowerCase());
    const card = [isNumbered, has("[data-choose]"), has("h3"), has(".roles")].map((test) => cards().find(test)).find(Boolean);
    if (text) card ? choose(card) : say(`No roleset here has “${text}”.`);
  }),
  draft: () => showDraftForm(`/edit/drafts/new?${new URLSearchParams({ verbs: reading.lemma || occurrence.lemma, language: settings.language })}`),
  previous: () => move("previous"),
  next: () => move("next"),
  "next-lemma": () => move("lemma"),
  lemmas: () => settle().then(() => location.assign(settings.base)),
  keep: () => resolveRefused(false),
  insist: () => resolveRefused(true),
};

// Keys that are pressed while the server is being asked wait their turn. If it fails, they are dropped.
const queue = [];

async function enqueue(task) {
  if (queue.push(task) > 1) return;
  $("work").ariaBusy = "true";
  while (queue.length) {
    try {
      await queue[0]();
      queue.shift();
    } catch (error) {
      queue.length = 0;
      say(`${error.message[0].toUpperCase()}${error.message.slice(1)}.`);
    }
  }
  $("work").ariaBusy = "false";
}

function whenShown(task) {
  enqueue(() => {
    if (outbox.refused.length && ![actions.keep, actions.insist].includes(task)) return say("First choose which to keep, with k or K.");
    if (occurrence || task === actions.undo || task === actions.lemmas) return task();
  });
}

// A key that is held or struck twice must not finish a sentence that nobody has read.
let lastAction = "";

function act(name, isRepeat) {
  const isSecond = name === lastAction && queue.length > 0;
  if ((LEAVING.includes(name) && (isRepeat || isSecond)) || (name === "undo" && isRepeat)) return;
  lastAction = name;
  if (name !== "modifier") $("modifiers").hidden = true;
  whenShown(actions[name]);
}

function taskOfKey({ key, code, shiftKey }) {
  const forward = getComputedStyle($("sentence")).direction === "rtl" ? -1 : 1;
  const digit = /^\d$/.test(key) ? key : /^[^\p{L}]$|^[éèçà]$/u.test(key) && code.match(/^Digit(\d)$/)?.[1];
  if (digit || key === "A") return () => mark(`ARG${digit || key}`);
  return {
    ArrowLeft: () => moveCursor(cursor - forward, shiftKey),
    ArrowRight: () => moveCursor(cursor + forward, shiftKey),
    Home: () => moveCursor(1, shiftKey),
    End: () => moveCursor(Infinity, shiftKey),
    ArrowUp: () => chooseNext(-1),
    ArrowDown: () => chooseNext(1),
    Delete: actions.remove,
    Escape: () => moveCursor(cursor),
  }[key];
}

let isModifierNext = false;

document.addEventListener("keydown", (event) => {
  if ($("drafting").open || event.altKey || ["Shift", "Tab", "/"].includes(event.key)) return;
  if (event.key === "Escape") closeBoxes();
  if (event.target.closest("input, textarea, select") || (["Enter", " "].includes(event.key) && event.target.closest("a, button"))) return;
  // With another script's keyboard, a key counts by its place.
  const letter = /^[^\p{Script=Latin}\P{L}]$/u.test(event.key) && event.code.match(/^Key(.)$/)?.[1];
  const key = letter ? (event.shiftKey ? letter : letter.toLowerCase()) : event.key;
  if ((event.ctrlKey || event.metaKey) && key !== "z") return;
  const find = (name) => [...$("work").querySelectorAll(`button[data-${name}]`)].find((button) => button.dataset[name] === key);
  const wasModifier = isModifierNext, task = taskOfKey(event);
  isModifierNext = !wasModifier && key === "m";
  if (wasModifier) {
    whenShown(() => {
      closeBoxes();
      if (find("modifier")) mark(find("modifier").dataset.label);
    });
  } else if (find("key")) {
    act(find("key").dataset.action, event.repeat);
  } else if (task) {
    lastAction = "";
    whenShown(task);
  } else return;
  event.preventDefault();
});

// The first click of a double click may move the buttons, so that the second lands on another.
let clicked = null;

$("work").addEventListener("mousedown", (event) => event.detail > 1 && event.target.closest("button") && event.preventDefault());
$("work").addEventListener("click", (event) => {
  const target = event.target.closest("[data-action], [data-label], .theirs mark, .roleset");
  if (!target || event.target.closest("a")) return;
  if (event.detail > 1 && !(target === clicked && MOVING.includes(target.dataset.action))) return;
  clicked = target;
  closeBoxes();
  isModifierNext = target.dataset.action === "modifier";
  const card = target.closest(".roleset"), theirs = occurrence?.readings[target.closest(".theirs")?.dataset.name];
  if (target.dataset.action) return act(target.dataset.action);
  lastAction = "";
  whenShown(() => {
    if (card && card !== chosenCard()) edit({ roleset: card.dataset.key });
    if (target.dataset.label) mark(target.dataset.label);
    if (theirs) put({ ...argumentsOf(theirs).find((each) => each.last >= target.dataset.first), unsure: false });
  });
});

// A click moves to a word. Dragging or Shift selects, and so does a second tap on a touch screen.
$("sentence").addEventListener("pointerdown", (event) => {
  const word = Number(event.target.dataset.word);
  if (word) moveCursor(word, event.shiftKey || (event.pointerType === "touch" && settings.marking === "spans" && cursor === anchor && cursor !== occurrence.word && !argumentAtCursor()));
});
$("sentence").addEventListener("pointerover", (event) => {
  if (event.buttons === 1 && event.pointerType === "mouse" && event.target.dataset.word) moveCursor(Number(event.target.dataset.word), true);
});

$("asking").addEventListener("submit", (event) => {
  event.preventDefault();
  const [then, text] = [asked, event.target.querySelector("input").value.replace(/\p{Cc}/gu, " ").trim()];
  closeBoxes();
  lastAction = "finish"; // so that a second Enter is not taken for one
  whenShown(() => then(text));
});

$("drafting").lastElementChild.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  if (!queue.length) enqueue(() => showDraftForm("/edit/drafts/new", { method: "POST", body }));
});

// After Back, or work in another tab, the page shows what is saved now.
function reload() {
  enqueue(() => go(Object.fromEntries(new URLSearchParams(location.search)), "replace"));
}

addEventListener("popstate", () => (closeBoxes(), say(), reload()));
addEventListener("pageshow", reload);
addEventListener("focus", () => occurrence && $("asking").hidden && !$("drafting").open && $("finished").hidden && !queue.length && reload());
addEventListener("beforeunload", (event) => outbox.waiting.length && outbox.problem && event.preventDefault());
