// Finding products by what a reader types, whatever its case, accents, quotes or plurals.

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };
const QUOTED = /^["“”„](.+)["“”]$/su;
const OTHER_NUMBER = [
  [/ies$/, "y"],
  [/y$/, "ies"],
  [/ves$/, "f"],
  [/fe?$/, "ves"],
  [/(s|x|z|ch|sh|o)es$/, "$1"],
  [/([^s])s$/, "$1"],
];
const SHORTEST_INFLECTED = 4; // "bus" is no plural of "bu"

function searchable(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{Diacritic}'‘’"“”„]/gu, "")
    .replace(/[ßæœøłđı]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[\s,.\/()=-]+/g, " ")
    .trim();
}

const searchTexts = new Map(products.map((product) => [product, ` ${searchable(`${product.name} ${product.item}`)} `]));

// A word, and what it may be in the singular or the plural.
function formsOf(word) {
  const endings = word.length < SHORTEST_INFLECTED ? [] : OTHER_NUMBER;
  return [word, `${word}s`, `${word}es`, ...endings.map(([ending, other]) => word.replace(ending, other))];
}

function productsWithWords(text, isIn) {
  const words = searchable(text).split(" ").map(formsOf);
  return products.filter((product) =>
    words.every((forms) => forms.some((form) => isIn(searchTexts.get(product), form))),
  );
}

const withPartsOfWords = (text) => productsWithWords(text, (name, word) => name.includes(word));
const withWholeWords = (text) => productsWithWords(text, (name, word) => name.includes(` ${word} `));

function withWholeName(text) {
  const wanted = searchable(text);
  return products.filter(({ name, item }) => searchable(name) === wanted || searchable(item) === wanted);
}

// The products that a term finds. In quotes it means a whole name, if there is such a one.
function productsFound(term) {
  const named = QUOTED.test(term) ? withWholeName(term) : [];
  return named.length ? named : withPartsOfWords(term);
}

// Leaving out "gin" should not take "original" with it, so whole words come first here.
function productsLeftOut(term) {
  const named = QUOTED.test(term) ? [] : withWholeWords(term);
  return named.length ? named : productsFound(term);
}

// Commas part the terms, except within quotes.
function termsOf(text = "") {
  const terms = text.match(/\s*["“„][^"“”]+["“”]|[^,]+/g) ?? [];
  return terms.map((term) => term.trim()).filter(searchable);
}

// "gin tonic" is no one product, and so asks for two.
function termsToFind(text) {
  return termsOf(text).flatMap((term) => {
    const words = term.split(/\s+/).filter(searchable);
    return productsFound(term).length || !words.every((word) => productsFound(word).length) ? [term] : words;
  });
}
