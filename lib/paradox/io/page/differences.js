"use strict";
const LONGEST_DIFF = 400; // words; comparing takes their square

// Strings become text nodes, so nothing in a translation is ever read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) node.append(child);
  return node;
}

// Words and punctuation marks, each with the space after it.
const tokens = (text) => text.match(/(?:[\p{L}\p{M}\p{N}]+|\S)\s*/gu) ?? [];

// The tokens of both texts, each with whether it is outside their longest common subsequence.
function marks(first, second) {
  const sides = [tokens(first), tokens(second)];
  const [a, b] = sides.map((side) => side.map((token) => token.trim()));
  if (Math.max(a.length, b.length) > LONGEST_DIFF) return [[[first, false]], [[second, false]]];
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  const kept = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) kept[0].add(i++), kept[1].add(j++);
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return sides.map((side, s) => side.map((token, i) => [token, !kept[s].has(i)]));
}

const differences = (first, second) =>
  marks(first, second).map((side) =>
    side.flatMap(([token, changed]) => (changed ? [element("mark", "", token.trim()), token.slice(token.trim().length)] : [token])),
  );

function gloss(token, glosses) {
  const word = token.trim().toLowerCase();
  return Object.hasOwn(glosses, word) ? glosses[word] : /\p{L}/u.test(word) ? "?" : "\u00a0";
}

// The tokens of a text, each with whether it is part of one of these phrases of whole words.
function holding(text, phrases) {
  const plain = (each) => tokens(each).map((token) => token.trim().toLowerCase());
  const [words, held] = [plain(text), new Set()];
  for (const phrase of phrases.map(plain))
    for (const start of words.keys())
      if (phrase.every((word, i) => word === words[start + i])) phrase.forEach((_, i) => held.add(start + i));
  return tokens(text).map((token, i) => [token, held.has(i)]);
}

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function highlighted(text, phrase) {
  const parts = phrase ? text.normalize().split(new RegExp(`(${escaped(phrase)})`, "i")) : [text];
  return parts.map((part, i) => (i % 2 ? element("mark", "", part) : part));
}

