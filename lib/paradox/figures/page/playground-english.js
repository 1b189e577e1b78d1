// Is this English? Each word votes. The page can be wrong, so the reader may overrule it.
const ENGLISH = new Set([data.words.english, ...Object.values(data.glosses), ...data.words.swaps, data.words.adjectives].flatMap(wordsOf));
const FOREIGN = new Set(Object.values(data.words.foreign).flatMap(wordsOf));
const ENGLISH_SPELLING = /th|wh|ph|ght|ck|oo|ea|ou|[aeo][wy]$|(ing|ed|ly|tion|ity|ness|ment|ful|ic|[^aeiou]s)$/;

// From 1, for a word that is surely English, to -1.
function vote(word) {
  const forms = [word, word.replace(/(s|d)$/, ""), word.replace(/(es|ed|ing|ly|er|est)$/, ""), word.replace(/ing$/, "e"), word.replace(/ie[sd]$/, "y")];
  if (FOREIGN.has(word)) return ENGLISH.has(word) ? 0 : -1; // "no" and "die" say nothing
  if (forms.some((form) => ENGLISH.has(form) && (form === word || form.length > 2))) return 1;
  if (/[^a-z]/.test(word) || Object.hasOwn(data.glosses, word)) return -1;
  return ENGLISH_SPELLING.test(word) ? 0 : -0.5;
}

function looksForeign(text) {
  const words = text.match(/\p{L}+/gu) ?? [];
  const isCapitalised = (word) => /^\p{Lu}/u.test(word) && /^\p{Script=Latin}+$/u.test(word);
  const mayBeName = (word, i) => isCapitalised(word) && (i > 0 || !FOREIGN.has(word.toLowerCase()));
  const votes = words.map((word, i) => Math.max(vote(word.toLowerCase()), mayBeName(word, i) ? 0 : -1));
  return votes.reduce((sum, each) => sum + each, 0) <= -1;
}
