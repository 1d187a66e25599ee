// The stories as they now stand, the ways to change them, undo, and their keeping in the browser.
//
// `stories` is a list of {id, at, title, kind} that is replaced, never changed. An id below
// `original.length` is the index of the story of the result that this one grew from.

const STORAGE_KEY = `storyseg:${document.documentElement.dataset.key}`;

let stories = original;
let kept = true; // the browser has stored the latest edit
let typing = null; // the id of the story whose title the latest step changed, while that goes on
const past = [];
const future = [];

const storyAt = (at) => lastUpTo(stories, at, (story) => story.at);
const startsStory = (at) => stories[storyAt(at)].at === at;
const stopOf = (index) => stories[index + 1]?.at ?? places.length;
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const offers = () => unchosen.filter((at) => ![at - 1, at, at + 1].some(startsStory));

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

/** Make one step that can be undone. All the keystrokes in one title are one step. */
function commit(next, titleOf = null) {
  if (same(next, stories)) return;
  if (titleOf === null || titleOf !== typing) past.push(stories);
  typing = titleOf;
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
  const story = restore ? former : { id, at, title: openingWords(at), kind: "story" };
  commit(stories.toSpliced(storyAt(at) + 1, 0, story));
}

function removeBoundary(index) {
  if (index > 0) commit(stories.toSpliced(index, 1));
}

/** The place nearest to `at` that leaves something in a story and in the one before it. */
const withinReach = (index, at) => (index ? clamp(at, stories[index - 1].at + 1, stopOf(index) - 1) : 0);

const withChange = (index, change) => stories.with(index, { ...stories[index], ...change });
const moveBoundary = (index, at) => commit(withChange(index, { at: withinReach(index, at) }));
const setKind = (index, kind) => commit(withChange(index, { kind }));

function setTitle(index, text) {
  const title = text.replace(/\s+/g, " ").trim() || openingWords(stories[index].at);
  commit(withChange(index, { title }), stories[index].id);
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
