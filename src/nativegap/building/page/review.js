import { Paragraph } from "./paragraph.js";

const $ = (id) => document.getElementById(id);
const has = (tag) => (tags) => tags.includes(tag);
const isToDo = ([status]) => status === "unreviewed" || status === "stale";
const FILTERS = {
  "to do": isToDo,
  all: () => true,
  accepted: has("accepted"),
  rejected: has("rejected"),
  flagged: has("flagged"),
  stale: has("stale"),
};
const OPEN_FILTERS = {
  corrected: has("corrected"),
  "not placed": has("unplaced"),
  "suspect translation": has("suspect"),
  "reviewers disagree": has("disputed"),
  "reviewed by nobody": has("untouched"),
};
const KEYS = { enter: "accept", x: "reject", m: "flag", u: "undo", e: "edit", n: "next", p: "previous", arrowright: "next", arrowleft: "previous" };
const MOVES = { a: [0, false], s: [0, true], d: [1, false], f: [1, true] };

let overview, item, target;
const undoable = [];

async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("The server does not answer. Start it again and repeat your last step; earlier ones are saved.");
  });
  const reply = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

function showProgress() {
  const done = overview.tags.filter((tags) => !isToDo(tags)).length;
  Object.assign($("progress"), { max: overview.tags.length, value: done });
  $("count").textContent = `${done} of ${overview.tags.length}`;
  for (const option of $("filter").options) {
    option.textContent = `${option.value} (${overview.tags.filter(FILTERS[option.value]).length})`;
  }
}

function show(shown) {
  item = shown;
  $("item").hidden = !item;
  $("empty").hidden = Boolean(item);
  if (item) {
    overview.tags[item.position] = item.tags;
    const confidence = overview.blind ? [] : [`confidence ${item.confidence.toFixed(2)}`];
    $("status").textContent = $("status").dataset.status = item.tags[0];
    $("facts").textContent = [...confidence, item.article, item.id].join(" · ");
    $("source-question").textContent = item.source.question;
    $("source-answer").textContent = item.source.answer;
    $("question").value = item.question;
    $("question").dataset.shown = $("question").value;
    $("notes").textContent = [
      ...(item.tags[0] === "stale" ? [`The text has changed since your decision (${item.stale_answer ?? "no span"})`] : []),
      ...(item.warnings ?? []).map((warning) => warning.replaceAll("_", " ")),
      ...(item.others ?? []).map(([reviewer, action, answer]) => `${reviewer}: ${action} ${answer ?? ""}`),
    ].join(" · ");
    new Paragraph($("source"), item.source.context, overview.languages[0], item.source.span);
    target = new Paragraph($("target"), item.context, overview.languages[1], item.span);
    $("answer").textContent = target.answer;
  }
  showProgress();
}

async function step(direction) {
  const count = overview.tags.length;
  const from = item?.position ?? -1;
  for (let distance = 1; distance <= count; distance++) {
    const position = (from + direction * distance + 2 * count) % count;
    if (FILTERS[$("filter").value](overview.tags[position])) return show(await call(`items/${position}`));
  }
  show(null);
}

async function save({ position, revision, text_digest }, decision) {
  try {
    const saved = await call(`items/${position}`, { revision, text_digest, ...decision });
    overview.tags[position] = saved.tags;
    for (const earlier of undoable) if (earlier.position === position) earlier.revision = saved.revision;
    return saved;
  } catch (error) {
    if (error.status === 409) {
      if (decision.action === "undo") undoable.pop();
      show(await call(`items/${position}`));
    }
    throw error;
  }
}

async function decide(action) {
  if (!item) return;
  // Only an edit is sent, or it would undo what another reviewer has corrected meanwhile.
  const question = $("question").value === $("question").dataset.shown ? null : $("question").value;
  undoable.push(await save(item, { action, span: target.span, question }));
  await step(1);
}

const ACTIONS = {
  accept: () => decide("accept"),
  reject: () => decide("reject"),
  flag: () => decide("flag"),
  next: () => step(1),
  previous: () => step(-1),
  edit: () => $("question").focus(),
  async undo() {
    const last = undoable.at(-1) ?? (item && item.tags[0] !== "unreviewed" && item);
    if (!last) throw new Error("There is nothing to undo.");
    show(await save(last, { action: "undo" }));
    undoable.pop();
  },
  async export() {
    $("summary").textContent = (await call("export", {})).summary;
    $("exported").showModal();
  },
};

// One step at a time and in order, however fast the keys come.
let steps = Promise.resolve();
let waiting = 0;
function perform(action) {
  document.body.ariaBusy = Boolean(++waiting);
  steps = steps
    .then(action)
    .then(() => "", (error) => error.message)
    .then((message) => {
      $("message").textContent = message;
      $("answer").textContent = target?.answer ?? "";
      document.body.ariaBusy = Boolean(--waiting);
    });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || $("exported").open) return;
  if (event.target === $("question")) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    return event.target.blur();
  }
  if (event.target.closest("select") || (event.key === "Enter" && event.target.closest("button"))) return;
  // On a keyboard set to another script, go by the key's place.
  const key = (/^[a-z]/i.test(event.key) ? event.key : event.code.replace("Key", "")).toLowerCase();
  if (key in MOVES) {
    perform(() => item && target.move(...MOVES[key], event.shiftKey ? "grapheme" : "word"));
  } else if (key in KEYS) {
    // A key that is held down must not decide items unseen.
    if (!event.repeat || ["next", "previous"].includes(KEYS[key])) perform(ACTIONS[KEYS[key]]);
  } else return;
  event.preventDefault();
});

$("target").addEventListener("mousedown", () => {
  document.addEventListener("mouseup", () => perform(() => target.markSelection()), { once: true });
});

for (const button of document.querySelectorAll("[data-do]")) {
  button.addEventListener("click", () => {
    button.blur();
    perform(ACTIONS[button.dataset.do]);
  });
}

$("filter").addEventListener("change", () => {
  $("filter").blur();
  perform(async () => {
    overview = await call("overview");
    item = null;
    await step(1);
  });
});

perform(async () => {
  overview = await call("overview");
  const names = new Intl.DisplayNames("en", { type: "language" });
  $("name").textContent = overview.name;
  $("reviewer").textContent = overview.reviewer + (overview.blind ? ", blind" : "");
  $("source-heading").textContent = `Source · ${names.of(overview.languages[0])}`;
  $("target-heading").textContent = `Translation · ${names.of(overview.languages[1])}`;
  $("question").lang = overview.languages[1];
  if (!overview.blind) Object.assign(FILTERS, OPEN_FILTERS);
  $("filter").append(...Object.keys(FILTERS).map((name) => new Option(name, name)));
  await step(1);
});
