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
const SHORTEST_INFLECTED = 4; // Shorter words are not inflected: "bus" is no plural of "bu".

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

// Return a word with its possible singular and plural forms.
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

// Return the products that a term finds. A term in quotes means a whole name, if a product has that name.
function productsFound(term) {
  const named = QUOTED.test(term) ? withWholeName(term) : [];
  return named.length ? named : withPartsOfWords(term);
}

// Return the products that a term excludes. Whole words come first, so that "gin" does not exclude "original".
function productsLeftOut(term) {
  const named = QUOTED.test(term) ? [] : withWholeWords(term);
  return named.length ? named : productsFound(term);
}

// Split a text into terms at its commas, except within quotes.
function termsOf(text = "") {
  const terms = text.match(/\s*["“„][^"“”]+["“”]|[^,]+/g) ?? [];
  return terms.map((term) => term.trim()).filter(searchable);
}

// Return the terms to search for. If no one product matches "gin tonic", it asks for two products.
function termsToFind(text) {
  return termsOf(text).flatMap((term) => {
    const words = term.split(/\s+/).filter(searchable);
    return productsFound(term).length || !words.every((word) => productsFound(word).length) ? [term] : words;
  });
}
