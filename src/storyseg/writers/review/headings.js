// The heading above each story: its title, start, summary and kind, and the buttons that move it.

const MOST_SPEAKERS = 3; // that a heading names
const hasSummaries = result.stories.some((story) => story.summary);

const talkOf = ({ name, seconds, words }) =>
  `${name} ${seconds === null ? counted(words, "word", "words") : clock(Math.round(seconds))}`;

function factsOf(index) {
  const { start, end, sentences, confidence, keywords, toc, speakers = [] } = describe(index);
  const length = end > start ? `${clock(Math.round(end - start))} long` : "";
  return [
    toc === false ? "not listed by players" : "",
    timed ? length : counted(sentences.length, "sentence", "sentences"),
    index && confidence !== null ? `${percent(confidence)} sure` : "",
    keywords.slice(0, 4).join(", "),
    speakers.slice(0, MOST_SPEAKERS).map(talkOf).join(", "),
  ];
}

/** Where the result has no summaries, an empty field shows only while it is being typed in. */
function showSummary(field, index) {
  field.value = summaryOf(index) ?? "";
  field.hidden = !field.value && !hasSummaries;
}

const headings = mirror("heading", (heading, index) => {
  const { at, title, kind } = stories[index];
  const part = (name) => heading.querySelector(`.${name}`);
  if (typing !== fieldKey(index, "title")) part("title").value = title;
  if (typing !== fieldKey(index, "summary")) showSummary(part("summary"), index);
  part("kind").value = kind;
  part("start").value = timed ? clock(places[at].x) : "";
  part("start").hidden = !timed;
  for (const name of ["start", "earlier", "later", "remove"]) part(name).disabled = index === 0;
  part("facts").lastChild.textContent = factsOf(index).filter(Boolean).join(" · ");
  insertAt(heading, at);
});

const headingAt = (at) => headings.nodeOf(stories[storyAt(at)]);
const storyOf = (node) => storyAt(Number(node.closest("[data-at]").dataset.at));

/** Move the cursor to a place, and bring it into view. */
function go(at, block = "center", x = places[at].x) {
  seek(at, x);
  const target = startsStory(at) || !rows[at] ? headingAt(at) : rows[at];
  target.scrollIntoView({ block });
  if (block === "nearest") rows[at]?.scrollIntoView({ block });
}

function editField(at, name) {
  const field = headingAt(at).querySelector(`.${name}`);
  field.hidden = false;
  field.focus();
  field.select();
}

/** Move a story's start by one place. Its heading stays put on the screen, under the pointer. */
function nudge(at, step) {
  const [index, heading, focused] = [storyAt(at), headingAt(at), document.activeElement];
  if (!isInView(heading)) heading.scrollIntoView({ block: "center" });
  const top = heading.getBoundingClientRect().top;
  moveBoundary(index, stories[index].at + step);
  seek(stories[index].at);
  transcript.scrollBy(0, heading.getBoundingClientRect().top - top);
  focused.focus({ preventScroll: true });
}

transcript.addEventListener("input", ({ target }) => {
  if (target.matches(".title")) setTitle(storyOf(target), target.value);
  if (target.matches(".summary")) setSummary(storyOf(target), target.value);
  if (target.matches(".kind")) setKind(storyOf(target), target.value);
});

transcript.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches(".title, .summary, .start")) return;
  if (event.isComposing || !["Enter", "Escape"].includes(key)) return;
  event.preventDefault();
  if (key === "Escape" && target.matches(".start")) target.value = "";
  if (key === "Escape" && typing !== null) travel(past, future);
  transcript.focus({ preventScroll: true });
});

// The keys act on the cursor's story, so it follows the focus, unless that would break off listening.
transcript.addEventListener("focusin", ({ target }) => {
  if (!target.closest(".heading") || !media.paused || storyOf(target) === storyAt(cursor)) return;
  seek(stories[storyOf(target)].at);
});

transcript.addEventListener("focusout", ({ target }) => {
  if (target.matches(".title")) {
    typing = null;
    target.value = stories[storyOf(target)].title;
  } else if (target.matches(".summary")) {
    typing = null;
    showSummary(target, storyOf(target));
  } else if (target.matches(".start")) {
    const index = storyOf(target);
    const [shown, typed] = [clock(places[stories[index].at].x), target.value];
    target.value = shown;
    if (typed === shown || Number.isNaN(readClock(typed))) return;
    moveBoundary(index, nearestPlace(readClock(typed)));
    go(stories[index].at, "nearest");
  }
});

on("edit", () => headings.update(stories));
