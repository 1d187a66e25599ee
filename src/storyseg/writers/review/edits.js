// The stories as they now stand, the ways to change them, undo, and their keeping in the browser.
//
// `stories` is a list of {id, at, title, kind} that is replaced, never changed. An id below
// `original.length` is the index of the story of the result that this one grew from. A story also has
// `summary` once one is typed or removed here, and `placeholder` while its title is only its first words.

const STORAGE_KEY = `storyseg:${document.documentElement.dataset.key}`;

let stories = original;
let kept = true; // the browser has stored the latest edit
let typing = null; // the `fieldKey` of the text that the latest step changed, while that goes on
const past = [];
const future = [];

const storyAt = (at) => lastUpTo(stories, at, (story) => story.at);
const startsStory = (at) => stories[storyAt(at)].at === at;
const stopOf = (index) => stories[index + 1]?.at ?? places.length;
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const fieldKey = (index, field) => `${field} ${stories[index].id}`;
const offers = () => unchosen.filter((at) => ![at - 1, at, at + 1].some(startsStory));

/** Whether a story has the sentences that it came with. */
function isUnmoved(index) {
  const { id, at } = stories[index];
  return original[id]?.at === at && original[id + 1]?.at === stories[index + 1]?.at;
}

/** Whether a person set a field of the story as it came, or may have. */
function cameTyped(id, field) {
  const { edited = [], unsure = [] } = result.stories[id] ?? {};
  return edited.includes(field) || unsure.includes(field);
}

/** The summary that a person gave a story: null if they removed it, and undefined if they did neither. */
function typedSummary({ id, summary }) {
  return summary === undefined && cameTyped(id, "summary") ? result.stories[id].summary : summary;
}

/** A summary that nobody typed holds only for the sentences that it was made from. */
function summaryOf(index) {
  const typed = typedSummary(stories[index]);
  if (typed !== undefined) return typed;
  return isUnmoved(index) ? result.stories[stories[index].id].summary : null;
}

function adopt(next) {
  stories = next;
  try {
    if (same(stories, original)) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, JSON.stringify(stories));
    kept = true;
  } catch {
    kept = false; // storage is full or forbidden
  }
  tell("edit");
}

/** Make one step that can be undone. All the keystrokes in one field are one step. */
function commit(next, field = null) {
  if (same(next, stories)) return;
  if (field === null || field !== typing) past.push(stories);
  typing = field;
  future.length = 0;
  adopt(next);
}

/** Undo or redo, and return the place of the first story that differs. */
function travel(from, to) {
  if (!from.length) return null;
  const before = stories;
  typing = null;
  to.push(before);
  adopt(from.pop());
  const [longer, shorter] = before.length > stories.length ? [before, stories] : [stories, before];
  return longer.find((story, index) => !same(story, shorter[index]))?.at ?? null;
}

function addBoundary(at) {
  if (startsStory(at)) return;
  const former = originalAt.get(at);
  const id = stories.reduce((free, story) => Math.max(free, story.id + 1), original.length);
  const restore = former && !stories.some((story) => story.id === former.id);
  const story = restore ? former : { id, at, title: openingWords(at), kind: "story", placeholder: true };
  commit(stories.toSpliced(storyAt(at) + 1, 0, story));
}

/** Join a story to the one before, which takes over any summary that was typed for it. */
function removeBoundary(index) {
  if (index === 0) return;
  const [first, second] = [stories[index - 1], stories[index]].map(typedSummary);
  const change = second && !first?.includes(second) ? { summary: first ? `${first} ${second}` : second } : {};
  commit(withChange(index - 1, change).toSpliced(index, 1));
}

/** The place nearest to `at` that leaves something in a story and in the one before it. */
const withinReach = (index, at) => (index ? clamp(at, stories[index - 1].at + 1, stopOf(index) - 1) : 0);

const withChange = (index, change) => stories.with(index, { ...stories[index], ...change });
const setKind = (index, kind) => commit(withChange(index, { kind }));

function moveBoundary(index, wanted) {
  const at = withinReach(index, wanted);
  commit(withChange(index, stories[index].placeholder ? { at, title: openingWords(at) } : { at }));
}

const tidy = (text) => text.replace(/\s+/g, " ").trim();

function setTitle(index, text) {
  const title = tidy(text) || openingWords(stories[index].at);
  commit(withChange(index, { title, placeholder: tidy(text) ? undefined : true }), fieldKey(index, "title"));
}

function setSummary(index, text) {
  const [summary, { id }] = [tidy(text) || null, stories[index]];
  const asItCame = summary === (isUnmoved(index) || cameTyped(id, "summary") ? result.stories[id].summary : null);
  commit(withChange(index, { summary: asItCame ? undefined : summary }), fieldKey(index, "summary"));
}

/** Take up the edits of an earlier visit, or of the same page in another tab. */
function recall() {
  let stored = null;
  try {
    stored = JSON.parse(localStorage.getItem(STORAGE_KEY));
  } catch {
    kept = false;
  }
  commit(stored ?? original);
}

addEventListener("storage", (event) => {
  if (event.key === STORAGE_KEY && event.newValue === localStorage.getItem(STORAGE_KEY)) recall();
});
