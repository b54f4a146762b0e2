// Elements, numbers and words. Users' text enters the page only as a child of element(), and so never as markup.

const byId = (id) => document.getElementById(id);

// Make an element. Its kind is a tag with any classes, such as "p.hint". Children may be nested in lists, or absent.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child !== false && child !== null && child !== undefined) made.append(child);
  }
  return made;
}

// Make a sentence that may hold elements: prose`It sold ${bold(count)} times.`
function prose(words, ...values) {
  return words.flatMap((part, place) => [part.replace(/\s+/g, " "), values[place]]);
}

const bold = (text) => element("b", text);
const hint = (...text) => element("p.hint", text);
const notice = (...text) => element("p.notice", text);

// An element can stand in only one place, so `separator` is a function that makes a new one for each gap.
const between = (separator, parts) => parts.flatMap((part, place) => (place ? [separator(), part] : [part]));

const numberFormat = (options) => new Intl.NumberFormat("en", options).format;
const whole = numberFormat({ maximumFractionDigits: 0 });
const twoPlaces = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const threePlaces = numberFormat({ minimumFractionDigits: 3, maximumFractionDigits: 3 });
const onePlace = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
const percentInTenths = numberFormat({ style: "percent", minimumFractionDigits: 1, maximumFractionDigits: 1 });
const smallPercent = numberFormat({ style: "percent", maximumSignificantDigits: 2 });

const percent = (share) => (share < 0.01 ? smallPercent(share) : percentInTenths(share));
const money = (amount) => (amount === null ? "unknown" : twoPlaces(amount));
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

// Join the first names and count the rest, as in "a, b, c and 4 more".
function abridged(names, most) {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${whole(more)} more` : "");
}
