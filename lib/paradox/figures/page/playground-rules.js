// The package's audited rules, as they act on one pair of the reader's own, in Dutch. Each part follows the module of
// paradox.scoring that it names, and takes that module's constants from `data.rules`. A test holds the two together.
const { conjuncts, keywords: idiomatic, nouns, output, pairs, partners, dutch } = data.rules;

// `value` is true for consistent or, of an idiom, for literal. Null leaves the item out.
const verdict = (value, reason = "", outcome = "") => ({ value, reason, outcome });

// ---- Words and patterns

const LETTER = "[\\p{L}\\p{M}\\p{N}_]";
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const tokenised = (text) => text.match(new RegExp(`${LETTER}+|\\S`, "gu")) ?? [];
const isWord = (token) => /^[\p{L}\p{N}]/u.test(token);
const isEmpty = (text) => wordsOf(text).length === 0;
const folded = (text) => text.toLowerCase().replaceAll("ß", "ss");
const areEqual = (first, second) => first.join(" ") === second.join(" ");
const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
const matches = (pattern, text) => [...text.matchAll(pattern)].map((found) => ({ text: found[0], start: found.index, end: found.index + found[0].length }));
const least = (items, measure) => items.reduce((best, each) => (measure(each) < measure(best) ? each : best), items[0]);

// A pattern of Python's, in the spelling that every browser reads.
function fromPython(pattern) {
  const eitherCase = (text) => text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  const spelt = pattern
    .replace(/^\(\?i?V1\)/, "")
    .replaceAll(idiomatic.LETTER, LETTER)
    .replaceAll("\\-", "\\x2d")
    .replace(/(?<=\(\?)i(:.*\))/, (_, group) => eitherCase(group));
  return new RegExp(spelt, pattern.startsWith("(?i") ? "giu" : "gu");
}

const UNKNOWN = fromPython(pairs.UNKNOWN);
const hasUnknown = (text) => text.search(UNKNOWN) >= 0;

// Whole words, with any spacing around their punctuation. `before` and `after` are what the ends may have attached.
function phrasePattern(phrase, before = "", after = "") {
  const parts = tokenised(phrase);
  const gap = (i) => (i === 0 ? "" : isWord(parts[i - 1]) && isWord(parts[i]) ? "[\\s-]+" : "\\s*");
  return `(?<!${LETTER})${before}${parts.map((part, i) => gap(i) + escaped(part)).join("")}${after}(?!${LETTER})`;
}

const anyOf = (phrases) => new RegExp(phrases.map((phrase) => phrasePattern(phrase)).join("|"), "giu");

// How many items two lists, or two texts, share at their ends.
function sharedEnd(first, second) {
  let count = 0;
  while (count < Math.min(first.length, second.length) && first.at(-1 - count) === second.at(-1 - count)) count++;
  return count;
}

// The start that two lists share, what then follows in each, and the end that they share.
function differing(first, second) {
  const start = sharedEnd([...first].reverse(), [...second].reverse());
  const end = sharedEnd(first.slice(start), second.slice(start));
  return [first.slice(0, start), first.slice(start, first.length - end), second.slice(start, second.length - end), first.slice(first.length - end)];
}

// ---- output.py

const squeezed = (text) => text.replaceAll(" ", "").toLowerCase();
const isCopy = (source, text) => squeezed(source) === squeezed(text);
const lacksContent = (source, text) => squeezed(text).length < output.SHORTEST_SHARE * squeezed(source).length || isCopy(source, text) || isEmpty(text);

function lacksASentence(source, text) {
  const breaks = matches(fromPython(output.BREAK), source).length;
  const ends = matches(/\p{Sentence_Terminal}[^\p{L}\p{N}_]*/gu, text);
  return text.length < source.length && ends.length <= breaks && ends.at(-1)?.end === text.length;
}

// ---- pairs.py. `sources` are the sentence and its variant, and `texts` their translations

function judged(sources, texts, rule) {
  if (sources[0] === sources[1]) return verdict(null, "The two sources are the same.");
  if (sources.some((source, i) => lacksContent(source, texts[i]))) {
    const mayBeName = sources[0].split(" ").length <= pairs.LONGEST_NAME && isCopy(sources[0], texts[0]);
    return mayBeName ? verdict(null, "The translation is its source, which may be a name.") : verdict(false, pairs.NO_CONTENT);
  }
  return rule(sources, texts);
}

function agree(first, second) {
  if (!areEqual(tokenised(first), tokenised(second))) return verdict(false);
  return hasUnknown(first) ? verdict(...pairs.ONLY_UNKNOWN) : verdict(true);
}

function same(sources, texts) {
  const found = agree(...texts);
  if (found.value && lacksASentence(sources[0], texts[0])) return verdict(null, "The translations lack a sentence, which may be the one that changed.");
  return found;
}

// ---- conjuncts.py

const followsComma = (text, place) => /[,;]\s*$/.test(text.slice(0, place));
const conjunctionsIn = (text, conjunctions) => matches(anyOf(conjunctions), text).filter((each) => each.start > 0);

// Where the second clause starts in a translation, or null. The pair shares so many characters at its end.
function cut(source, shared, text) {
  const found = conjunctionsIn(text, [dutch.conjunction]);
  const theirs = conjunctionsIn(source, conjuncts.AND).map((each) => each.start);
  // The joint is in the part that the pair shares. One behind a comma goes before that of "cats and dogs".
  const joints = theirs.filter((place) => place >= source.length - shared);
  if (!found.length || !joints.length) return found.length === 1 ? found[0].end : null;
  const joint = joints.find((place) => followsComma(source, place)) ?? joints[0];
  if (found.length === theirs.length) {
    const { start, end } = found[theirs.indexOf(joint)];
    if (conjuncts.SHORTEST <= start / joint && start / joint <= conjuncts.LONGEST) return end;
  }

  // The translation has lost or gained a conjunction, so each goes with the English one in its place.
  const scale = Math.min(Math.max(text.length / source.length, conjuncts.USUAL[0]), conjuncts.USUAL[1]);
  let near = found.filter(({ start }) => {
    const share = start / (joint * scale);
    return least(theirs, (own) => Math.abs(own * scale - start)) === joint && conjuncts.CLOSE <= share && share <= 1 / conjuncts.CLOSE;
  });
  if (near.length > 1) near = near.filter(({ start }) => followsComma(text, start));
  return near.length === 1 ? near[0].end : null;
}

function sameSecondClause(sources, texts) {
  const cuts = sources.map((source, i) => cut(source, sharedEnd(...sources), texts[i]));
  if (cuts.includes(null)) return verdict(null, "The joint of the two clauses cannot be found in a translation.");
  const [a, b] = texts.map((text, i) => text.slice(cuts[i]).trim());
  if (isEmpty(a) && isEmpty(b)) return verdict(null, "Nothing follows the conjunction.");
  const found = agree(a, b);
  return found.value === false ? verdict(false, `The second clause: “${a}” against “${b}”`) : found;
}

// ---- partners.py

const stems = (english) => wordsOf(english).filter((word) => !partners.ARTICLES.includes(word)).map((word) => (word.length > 3 ? word.replace(/s$/, "") : word));

// The one of the `candidates` that a Dutch word translates, or null if that cannot be told.
function englishOf(word, candidates, sources, texts) {
  const glossed = [...new Set(stems(lookUp(dutch.glosses, folded(word)) ?? ""))].filter((stem) => candidates.includes(stem));
  if (glossed.length === 1) return glossed[0];
  // The package goes by the company that a word keeps. In one pair, a word of both translations goes with one of both sources.
  if (!texts.every((text) => tokenised(folded(text)).includes(folded(word)))) return null;
  const inBoth = candidates.filter((stem) => sources.every((source) => stems(source).includes(stem)));
  const best = [...new Set(inBoth.length ? inBoth : candidates)];
  return best.length === 1 ? best[0] : null;
}

// ---- nouns.py

const levelled = (stretch) => stretch.map((token) => lookUp(dutch.articles, token.toLowerCase()) ?? token);

// Of a word with a hyphen or an apostrophe, just the first part, so that it counts once.
const firstParts = (stretch) => stretch.filter((token, i) => !nouns.JOINERS.includes(token) && (i < 2 || !nouns.JOINERS.includes(stretch[i - 1])));

// The words that are left when each of the `others` takes its like away.
function without(words, others) {
  const left = [...words];
  for (const other of others) if (left.includes(other)) left.splice(left.indexOf(other), 1);
  return left;
}

function onlyTheWordDiffers(sources, texts) {
  const [first, second] = texts.map((text) => tokenised(text.replace(UNKNOWN, nouns.MARK)));
  if (areEqual(first, second)) return verdict(null, "The translations are the same, so the change did not come through.");
  const [, a, b] = differing(first, second);
  const [before, own, other, after] = differing(levelled(a), levelled(b));
  if (!own.length && !other.length && a.length <= nouns.FARTHEST_ARTICLE) return verdict(null, "Only an article differs, so the change did not come through.");
  const isOtherWord = (token) => isWord(token) && !lookUp(dutch.articles, token);
  if (before.length > nouns.FARTHEST_ARTICLE || after.some(isOtherWord)) return verdict(false); // an article that is not the noun's
  const found = judgeWords(firstParts(own), firstParts(other), first, sources, texts);
  return found.value && without(first, a).includes(nouns.MARK) ? verdict(...pairs.ONLY_UNKNOWN) : found;
}

// `own` is the stretch of words that only the first translation has, `other` that of the second, and `whole` all of the first.
function judgeWords(own, other, whole, sources, texts) {
  if (![...own, ...other].every(isWord) || own.some((word) => other.includes(word))) return verdict(false); // punctuation differs, or two places do
  const [source, variant] = sources.map(stems);
  const [lost, gained] = [without(source, variant), without(variant, source)];
  const [kept, changed] = [without(source, lost), [...lost, ...gained]];
  const englishFor = (words, candidates) => words.map((word) => englishOf(word, candidates, sources, texts));
  const [ofOwn, ofOther] = [englishFor(own, source), englishFor(other, variant)];
  const english = [...ofOwn, ...ofOther];
  const elsewhere = english.filter((each) => kept.includes(each) && !changed.includes(each));

  if (Boolean(lost.length) !== Boolean(gained.length)) { // a word was added, such as "not"
    const [fewer, more] = gained.length ? [own, other] : [other, own];
    if (!fewer.length) return verdict(more.length <= changed.length && !elsewhere.length);
    if (fewer.length !== 1 || more.length !== 1) return verdict(false);
    return more[0].includes(fewer[0]) && !elsewhere.length ? verdict(true) : verdict(...nouns.UNCLEAR); // an affix, as in "een" and "geen"
  }
  if (!own.length || !other.length) return verdict(false, "One translation has no word for the changed word.");
  const [ownHasMore, otherHasMore] = [own.length > Math.max(lost.length, 1), other.length > Math.max(gained.length, 1)];
  if (!ownHasMore && !otherHasMore) {
    if (!elsewhere.length || english.some((each) => changed.includes(each))) return verdict(true);
    // It may be a mistranslation of the changed word, unless that has its word in the part that stayed.
    const stayed = englishFor(whole.filter((word) => !own.includes(word)), source);
    const isOneWord = elsewhere.length === english.length && new Set(elsewhere).size === 1;
    return isOneWord || stayed.some((each) => lost.includes(each)) ? verdict(...nouns.ANOTHER_WORD) : verdict(true);
  }
  if (elsewhere.length) return verdict(...nouns.ANOTHER_WORD);
  if (!(ownHasMore && ofOwn.includes(null)) && !(otherHasMore && ofOther.includes(null))) return verdict(true);
  return ownHasMore && otherHasMore ? verdict(false) : verdict(...nouns.UNCLEAR);
}

// ---- keywords.py. The `reason` of a literal translation is its keyword

// For each of the paper's idioms, what to look for: the idiom itself, and its literal, right and untranslated renderings.
const IDIOMS = Object.entries(dutch.idioms).map(([name, signs]) => {
  const [idiom, literal, accepted, english] = Object.values(signs).map((pattern) => pattern && fromPython(pattern));
  return { name, idiom, literal, accepted, english };
});

const idiomsIn = (source) => IDIOMS.filter(({ idiom }) => wordsOf(source).join(" ").search(idiom) >= 0);
const placeOf = (idiom, source) => matches(idiom, source.toLowerCase().replace(/[^\p{L}\p{N}]/gu, " "))[0];
const nothingShown = (source, text) => verdict(null, pairs.NO_CONTENT, isCopy(source, text) ? "untranslated" : "dropped");

// A keyword counts as a word, inflected, or if it is long in a compound.
function keywordPattern(keyword) {
  if (keyword.length >= idiomatic.COMPOUNDING) return phrasePattern(folded(keyword), `${LETTER}*`, `${LETTER}*`);
  return phrasePattern(folded(keyword), "", `${LETTER}{0,${idiomatic.LONGEST_ENDING}}`);
}

function byKeywords(keywords, source, text) {
  if (lacksContent(source, text)) return nothingShown(source, text);
  const found = folded(text).match(new RegExp(keywords.map(keywordPattern).join("|"), "u"));
  if (found) return verdict(true, found[0], "literal");
  return verdict(...(hasUnknown(text) || lacksASentence(source, text) ? idiomatic.DROPPED : idiomatic.OTHER));
}

function rendering(signs, source, text) {
  if (lacksContent(source, text)) return nothingShown(source, text);
  const [english, quoted] = [source, text].map((each) => fromPython(idiomatic.QUOTATION).exec(each));
  // Where the idiom is quoted, all else is its frame.
  if (english && quoted && placeOf(signs.idiom, english[1])) return outcome(signs, english[1], quoted[1].trim());
  return outcome(signs, source, text);
}

function outcome(signs, source, text) {
  const find = (pattern) => (pattern ? matches(pattern, folded(text)) : []);
  if (find(signs.english).length) return verdict(...idiomatic.UNTRANSLATED);
  const { start, end } = placeOf(signs.idiom, source) ?? { start: 0, end: source.length };
  const expected = ((start + end) / 2 / source.length) * text.length;
  const distance = (found) => Math.max(found.start - expected, expected - found.end, 0);
  const accepted = find(signs.accepted);
  const literal = find(signs.literal).filter((found) => !accepted.some((each) => each.start <= found.start && found.start < each.end));
  const keyword = least(literal, distance);

  let reach = text.length; // where some other part is lost, the idiom may be anywhere
  if (accepted.length) reach = Math.min(...accepted.map(distance)) + idiomatic.NEARBY; // a keyword that is further off belongs to the frame
  else if (text.length > (source.length * 2) / 3) reach = idiomatic.FARTHEST;
  if (keyword && distance(keyword) <= reach) return verdict(true, keyword.text, "literal");
  const isShort = text.length <= idiomatic.LISTED_LENGTH * (source.length - idiomatic.LOST_SHARE * (end - start));
  return verdict(...(!accepted.length && (isShort || hasUnknown(text)) ? idiomatic.DROPPED : idiomatic.OTHER));
}

// ---- own.py

const PAIR_RULES = { clause: sameSecondClause, noun: onlyTheWordDiffers, synonym: same };
const listed = (keywords) => keywords.split(/[,;|]/).map((each) => each.trim()).filter(Boolean);

// The verdicts on some translations: one for a pair, or for the rule "idiom" one for each sentence and idiom.
// The reader's keywords go before the built-in idioms. `side` is the number of the sentence.
function judge(rule, sources, texts, keywords = "") {
  if (rule !== "idiom") return [judged(sources, texts, PAIR_RULES[rule])];
  return sources.flatMap((source, side) => {
    if (listed(keywords).length) return [{ side, ...byKeywords(listed(keywords), source, texts[side]) }];
    return idiomsIn(source).map((signs) => ({ side, idiom: signs.name, ...rendering(signs, source, texts[side]) }));
  });
}
