// A reading as the server spells it, and how it is shown in its sentence.
"use strict";

const VERDICTS = { "not-predicate": "Not a predicate", "wrong-lemma": "Wrong lemma", auxiliary: "Auxiliary" };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean));
  return made;
}

// `ARG0:1` is a head, `ARG1:4-6` a span and `ARG1:6=4-6` both. `?` follows one that is unsure.
function argumentsOf(reading) {
  return (reading.arguments ?? "").split(" ").filter(Boolean).map((written) => {
    const [, label, head, first, last, unsure] = written.match(/^(.+):(?:(\d+)(?=[=?]|$)=?)?(?:(\d+)-(\d+))?(\?)?$/);
    return { label, head: Number(head ?? 0), first: Number(first ?? head), last: Number(last ?? head), unsure: Boolean(unsure) };
  });
}

function spelt(list) {
  const place = ({ head, first, last }) => (head && first === last ? head : `${head ? `${head}=` : ""}${first}-${last}`);
  return list.toSorted((a, b) => a.first - b.first).map((each) => `${each.label}:${place(each)}${each.unsure ? "?" : ""}`).join(" ");
}

// Equal where two annotators agree.
function identity({ label, head, first, last }) {
  return `${label}:${head || `${first}-${last}`}`;
}

function colourOf(label) {
  const number = label.match(/ARG(\d|A$)/)?.[1];
  return number === "A" ? "p7" : number ? `p${number % 8}` : "pm";
}

function rolesetId(key) {
  return key.replace(/^(pb|fi|draft):/, "");
}

// Each word is in the first argument that begins at or before it. All the labels of those words follow them.
function wordsOf(occurrence, reading, isDisputed = () => false) {
  const list = argumentsOf(reading), pieces = [];
  const word = (number) => {
    const made = element("span", "word", occurrence.words[number - 1][0]);
    made.dataset.word = number;
    made.classList.toggle("predicate", number === occurrence.word);
    made.classList.toggle("listed", number !== occurrence.word && occurrence.others.includes(number));
    made.classList.toggle("head", list.some((each) => each.head === number && each.first < each.last));
    return made;
  };
  const space = (number) => (occurrence.words[number - 1][1] ? " " : "");
  for (let number = 1; number <= occurrence.words.length; number++) {
    const first = number, last = Math.max(0, ...list.filter((each) => each.first <= first && first <= each.last).map((each) => each.last));
    if (!last) {
      pieces.push(word(number), space(number));
      continue;
    }
    const inside = list.filter((each) => first <= each.first && each.first <= last);
    const mark = element("mark", colourOf(inside[0]?.label ?? ""));
    for (; number < last; number++) mark.append(word(number), space(number));
    mark.append(word(last), ...inside.map((each) => element("small", "", ` ${each.label}${each.unsure ? " ?" : ""}`)));
    mark.classList.toggle("disputed", inside.some(isDisputed));
    mark.dataset.first = first;
    pieces.push(mark, space(last));
  }
  return pieces;
}

function summaryOf(reading, isDisputed = false) {
  const verdict = VERDICTS[reading.verdict] ?? (reading.roleset ? rolesetId(reading.roleset) : "No roleset chosen");
  return [
    element("b", isDisputed ? "disputed" : reading.roleset || VERDICTS[reading.verdict] ? "" : "muted", verdict),
    reading.lemma && element("span", "badge", `lemma: ${reading.lemma}`),
    reading.unsure && element("span", "badge warning", "unsure"),
    reading.note && element("q", "", reading.note),
  ].filter(Boolean);
}

function disputedArguments(readings) {
  const lists = Object.values(readings).map(argumentsOf);
  return lists.flat().filter((one) => !lists.every((list) => list.some((each) => identity(each) === identity(one))));
}

// For the adjudicator: each annotator's reading, with what the others do not have outlined.
function readingsOf(occurrence, language) {
  const all = Object.values(occurrence.readings), disputed = disputedArguments(occurrence.readings).map(identity);
  const isOtherSense = all.some((each) => each.roleset !== all[0].roleset || each.verdict !== all[0].verdict);
  return Object.entries(occurrence.readings).map(([name, reading]) => {
    const words = element("p", "words", ...wordsOf(occurrence, reading, (each) => disputed.includes(identity(each))));
    const summary = element("p", "summary", element("span", "who", name), ...summaryOf(reading, isOtherSense));
    const card = element("div", "card theirs", summary, Object.assign(words, { lang: language, dir: "auto" }));
    card.dataset.name = name;
    return card;
  });
}
