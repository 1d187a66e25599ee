// The edited stories as a JSON result, and its download.

let saved = original; // the stories of the latest download

function endOf(index) {
  const stop = stopOf(index);
  const following = stop === places.length ? original.length : originalAt.get(stop)?.id;
  const { x: start } = places[stories[index].at];
  const end =
    following === undefined
      ? places.slice(stories[index].at, stop).reduce((latest, place) => Math.max(latest, place.end), 0)
      : result.stories[following - 1].end;
  return end === null ? null : Math.max(start, end);
}

/** The fields of a story that a person has set, here or before. */
function editedFields(index) {
  const { id, at, title, kind, summary, placeholder } = stories[index];
  const former = original[id];
  const changed = {
    title: title !== former?.title,
    kind: kind !== (former?.kind ?? "story"),
    start: at !== former?.at,
    end: !former || stopOf(index) !== (original[id + 1]?.at ?? places.length),
    summary: summary !== undefined,
  };
  const earlier = result.stories[id]?.edited ?? [];
  const fields = new Set([...earlier, ...Object.keys(changed).filter((field) => changed[field])]);
  if (placeholder) fields.delete("title");
  return [...fields];
}

/** A story keeps the keywords that a person set, and those of the model that its words still hold. */
function keywordsOf(index, sentences) {
  const { id } = stories[index];
  const keywords = result.stories[id]?.keywords ?? [];
  if (isUnmoved(index) || cameTyped(id, "keywords")) return keywords;
  const text = sentences.map((sentence) => sentence.text.toLowerCase()).join(" ");
  return keywords.filter((keyword) => text.includes(keyword.toLowerCase()));
}

/** A story as a result has it. What the model said is kept only where it still holds. */
function describe(index) {
  const { id, at, title, kind, placeholder } = stories[index];
  const sentences = places.slice(at, stopOf(index)).flatMap((place) => place.sentence ?? []);
  const spans = sentences.map((sentence) => sentence.span).filter(Boolean);
  const [keywords, summary] = [keywordsOf(index, sentences), summaryOf(index)];
  const speakers = speakersOf(sentences);
  // What the page changed by itself is listed, so that a later change in a text editor can be told from it.
  const automatic = placeholder ? { title } : {};
  if (!isUnmoved(index) && !cameTyped(id, "keywords")) automatic.keywords = keywords;
  if (!isUnmoved(index) && typedSummary(stories[index]) === undefined) automatic.summary = summary;
  return {
    ...result.stories[id],
    title,
    kind,
    keywords,
    summary,
    start: timed ? places[at].x : null,
    end: timed ? endOf(index) : null,
    confidence: result.stories[originalAt.get(at)?.id]?.confidence ?? null,
    span: spans.length ? [spans[0][0], spans.at(-1)[1]] : null,
    speakers: speakers.length ? speakers : undefined,
    edited: editedFields(index),
    automatic,
    sentences,
  };
}

function save() {
  const edited = { ...result, edited: true, stories: stories.map((_, index) => describe(index)) };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(edited), "\n"], { type: "application/json" }));
  link.download = `${result.source.replace(/\.\w{1,8}$/, "") || "stories"}.edited.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  saved = stories;
  tell("edit");
}

function status() {
  if (same(stories, saved)) return saved === original ? "" : "Saved";
  return kept ? "Edits are kept in this browser" : "This browser cannot keep edits: save before you leave";
}

on("edit", () => {
  const length = timed && !openEnded ? clock(extent) : "";
  const facts = [counted(stories.length, "story", "stories"), length, result.model && `model ${result.model}`];
  byId("summary").textContent = facts.filter(Boolean).join(" · ");
  byId("status").textContent = status();
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  byId("revert").hidden = same(stories, original);
});

addEventListener("beforeunload", (event) => {
  if (!kept && !same(stories, saved)) event.preventDefault();
});
