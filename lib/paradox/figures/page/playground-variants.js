// The pairs that the search tries. It changes only words that it knows, and only where their part of speech is plain.
const spaced = (list) => list.split(" ");
const [DETERMINERS, ADJECTIVES] = [data.words.determiners, data.words.adjectives].map(spaced);
const plural = (noun) => lookUp(data.words.plurals, noun) ?? noun.replace(/(?<=[^aeiou])y$/, "ie").replace(/(?<=s|x|ch|sh)$/, "e") + "s";

// Each list has words that can stand for one another.
const SINGULARS = data.words.nouns.map(spaced);
const PLURALS = SINGULARS.map((list) => list.map(plural));
const OTHER_WORDS = data.words.swaps.map(spaced); // such as names and days, which need no determiner

// Whether "train" is a noun, as in "the old train", and not a verb or a part of "the train station".
function isNoun(word, before, after) {
  const earlier = wordsOf(before.split(/[,;:.!?]/).at(-1)).reverse();
  const opener = earlier.find((each) => !ADJECTIVES.includes(each) && !/(ful|ous|ish|less)$/.test(each));
  if (PLURALS.flat().includes(word)) return !opener || DETERMINERS.includes(opener) || spaced(data.words.prepositions).includes(opener);
  const isModifier = after.startsWith(" ") && SINGULARS.flat().includes(wordsOf(after)[0]);
  return DETERMINERS.includes(opener) && !isModifier;
}

// The words of a text that can be changed, each with its place and with the words that can take that place.
function swappable(text) {
  if (/sel(f|ves)\b/.test(text)) return []; // "himself" must agree with its subject
  return matches(/(?<![\p{L}-])\p{L}+(?![\p{L}-])/gu, text).flatMap(({ text: written, start, end }) => {
    const word = start === 0 ? written.toLowerCase() : written;
    if (start === 0 && /^ \p{Lu}/u.test(text.slice(end))) return []; // a title, as in "King Charles"
    const lists = isNoun(word, text.slice(0, start), text.slice(end)) ? [...SINGULARS, ...PLURALS, ...OTHER_WORDS] : OTHER_WORDS;
    const list = lists.find((each) => each.includes(word) || each.includes(written));
    return list ? [{ written, start, end, others: list }] : [];
  });
}

function replaced(text, { start, end }, word) {
  const article = /^[aeiou]/i.test(word) ? "n" : "";
  const before = text.slice(0, start).replace(/(?<=\b[Aa])n?(?= $)/, article);
  const isCapital = /^\p{Lu}/u.test(text.slice(start));
  return before + (isCapital ? word[0].toUpperCase() + word.slice(1) : word) + text.slice(end);
}

// Each place in turn, with a word that `sentence` lacks.
function swaps(places, sentence) {
  const turns = Math.max(0, ...places.map(({ others }) => others.length));
  const all = Array.from({ length: turns }, (_, turn) => places.map((place) => [place, place.others[turn]])).flat();
  return all.filter(([, word]) => word && !wordsOf(sentence).includes(word.toLowerCase()));
}

const quoted = (text, person) => `The ${person} said: "${text}"`;

function withKnownSynonym(sentence) {
  for (const [word, synonym] of data.synonyms.flatMap(([british, american]) => [[british, american], [american, british]])) {
    const [place] = matches(anyOf([word]), sentence);
    if (place) return replaced(sentence, place, synonym);
  }
  return "";
}

// For each rule: the pairs to try, and what to say if there are none.
const SEARCHES = {
  noun: {
    pairs: ({ sentence }) => swaps(swappable(sentence), sentence).map((swap) => [sentence, replaced(sentence, ...swap)]),
    lacking: "The search found no word here that it can safely change. It knows common nouns, such as “the teacher” or “my car”. Type a variant yourself.",
  },
  clause: {
    pairs({ sentence }) {
      const joint = sentence.search(/[,;] and /i);
      const first = sentence.slice(0, joint >= 0 ? joint : Math.max(sentence.search(/ and /i), 0));
      const firsts = swaps(swappable(first), sentence).map((swap) => replaced(first, ...swap));
      // Only a comma shows that all before "and" is a clause, which another can replace.
      if (joint >= 0) firsts.push(...data.words.clauses.filter((clause) => clause !== first));
      return firsts.map((other) => [sentence, other + sentence.slice(first.length)]);
    },
    lacking: "The search changes the first of two clauses. Join them with “, and”.",
  },
  synonym: {
    // The synonyms stay, and what is around them changes in both sentences.
    pairs({ sentence, variant }) {
      const other = variant || withKnownSynonym(sentence);
      if (!other || other === sentence) return [];
      const once = (text) => swappable(text).filter(({ written }) => matches(anyOf([written]), text).length === 1);
      const twin = (place) => once(other).find(({ written }) => written === place.written);
      const changed = swaps(once(sentence).filter(twin), `${sentence} ${other}`).map(([place, word]) => [replaced(sentence, place, word), replaced(other, twin(place), word)]);
      return [[sentence, other], ...changed, ...SINGULARS[0].map((person) => [quoted(sentence, person), quoted(other, person)])];
    },
    lacking: "The search knows no synonym for a word of this sentence. Type a variant with one of your own.",
  },
  idiom: {
    pairs: ({ sentence, keywords }) => (listed(keywords).length || idiomsIn(sentence).length ? SINGULARS[0].map((person) => [sentence, quoted(sentence, person)]) : []),
    lacking: "This is none of the built-in idioms, so the search needs a keyword. Pick one from the translation.",
  },
};
