// What each button and key does. A command gets the place of its button, or else the cursor.

function goIfAny(at, block) {
  if (places[at]) go(at, block);
}

const commands = {
  go(at) {
    showOutline(false);
    go(at, startsStory(at) ? "start" : "center");
    transcript.focus({ preventScroll: true });
  },
  up: (at) => goIfAny(at - 1, "nearest"),
  down: (at) => goIfAny(at + 1, "nearest"),
  previous: (at) => go(stories[storyAt(at - 1)].at, "start"),
  next: (at) => goIfAny(stories[storyAt(at) + 1]?.at, "start"),
  likely(at) {
    const inOrder = offers().sort((one, other) => one - other);
    goIfAny(inOrder.find((offer) => offer > at) ?? inOrder[0]);
  },
  add(at) {
    addBoundary(at);
    editField(at, "title");
  },
  remove(at) {
    removeBoundary(storyAt(at));
    transcript.focus({ preventScroll: true });
  },
  boundary: (at) => (startsStory(at) ? removeBoundary(storyAt(at)) : addBoundary(at)),
  earlier: (at) => nudge(at, -1),
  later: (at) => nudge(at, 1),
  title: (at) => editField(at, "title"),
  summary: (at) => editField(at, "summary"),
  kind(at) {
    const kinds = [...headingAt(at).querySelector(".kind").options].map((option) => option.value);
    setKind(storyAt(at), kinds[(kinds.indexOf(stories[storyAt(at)].kind) + 1) % kinds.length]);
  },
  undo: () => goIfAny(travel(past, future), "nearest"),
  redo: () => goIfAny(travel(future, past), "nearest"),
  revert: () => commit(original),
  save,
  play: togglePlay,
  choose: () => byId("file").click(),
  zoomIn: () => zoomBy(2),
  zoomOut: () => zoomBy(0.5),
  search: () => byId("search").select(),
  previousMatch: () => stepMatch(-1),
  nextMatch: () => stepMatch(1),
  outline: () => showOutline(!document.body.classList.contains("outline")),
  help: () => (byId("help").open ? byId("help").close() : byId("help").showModal()),
};

const KEYS = {
  arrowup: "up",
  arrowdown: "down",
  "shift arrowup": "earlier",
  "shift arrowdown": "later",
  p: "previous",
  n: "next",
  l: "likely",
  b: "boundary",
  t: "title",
  s: "summary",
  k: "kind",
  " ": "play",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  "/": "search",
  "?": "help",
  "ctrl z": "undo",
  "ctrl shift z": "redo",
  "ctrl y": "redo",
  "ctrl s": "save",
};

function commandOf(event) {
  // On a keyboard in another script, a letter is known by where it lies.
  const letter = /^[^\x00-\x7f]$/.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  const key = (letter || event.key).toLowerCase();
  const ctrl = event.ctrlKey || event.metaKey ? "ctrl " : "";
  return (event.shiftKey && KEYS[`${ctrl}shift ${key}`]) || KEYS[ctrl + key];
}

addEventListener("keydown", (event) => {
  const name = commandOf(event);
  if (!name || event.altKey || event.isComposing) return;
  if (name !== "save" && event.target.closest("input, textarea, dialog")) return;
  // These keys already mean something to the control that has the focus.
  if (event.target.matches("select") && !event.ctrlKey && !event.metaKey) return;
  if (event.target.matches("button") && name === "play") return;
  event.preventDefault();
  if (name === "save" && event.target.matches(".start")) transcript.focus({ preventScroll: true });
  commands[name](cursor);
});

addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  const at = Number(event.target.closest("[data-at]")?.dataset.at ?? cursor);
  // After a click with the mouse, Space plays, and does not press the button again.
  if (button && event.detail && !button.closest("dialog")) transcript.focus({ preventScroll: true });
  if (button) commands[button.dataset.do](at);
  else if (event.target.closest(".row, .heading .number") && getSelection().isCollapsed) seek(at);
});

for (const type of ["pointerup", "pointercancel"]) {
  canvas.addEventListener(type, (event) => {
    const [at, x] = release(event) ?? [];
    if (at === undefined) return;
    showOutline(false);
    go(at, "center", x);
  });
}

tell("edit");
tell("cursor");
recall();
transcript.focus();
