// The segments, products, themes and rules that contents.py has put into the page.

const FEW_BASKETS = 5;
const LEAST_ADJUSTED_LIFT = 1.1;
const LEAST_EVIDENCE = 2; // This much evidence is about two standard deviations above chance.

async function unpack(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const report = JSON.parse(byId("report").textContent);
const tables = await unpack(byId("tables").textContent); // Each table is stored column by column.
const columns = tables.rules;

const hasSegments = report.segmentColumn !== null;
const hasChance = "adjusted_lift" in columns;
const hasRevenue = report.revenue !== null;
const hasScore = "score" in columns;

// A key stands for a segment or a product in the address. Unlike a number, it survives a new run.
const segments = report.segments.map(({ name, baskets }) => ({
  key: JSON.stringify(name),
  name: name ?? "(none)",
  baskets,
}));
const products = report.products.map((product) => ({ ...product, key: JSON.stringify(product.item) }));
const themes = (report.themes ?? []).map((theme, place) => ({
  ...theme,
  key: String(place + 1),
  segment: segments[theme.segment],
  products: theme.products.map((number) => products[number]),
}));

class Rule {
  constructor(row) {
    this.row = row;
    this.id = columns.id[row];
    this.segment = segments[columns.segment[row]];
    this.antecedent = columns.antecedent[row].map((number) => products[number]);
    this.consequent = columns.consequent[row].map((number) => products[number]);
    this.count = columns.count[row];
    this.antecedentCount = columns.antecedent_count[row];
    this.consequentCount = columns.consequent_count[row];
  }

  // Return the rule's value in a column, such as one that only some pages have.
  figure(column) {
    return columns[column][this.row];
  }

  get products() {
    return [...this.antecedent, ...this.consequent];
  }

  get length() {
    return this.antecedent.length + this.consequent.length;
  }

  get support() {
    return this.count / this.segment.baskets;
  }

  get confidence() {
    return this.count / this.antecedentCount;
  }

  get lift() {
    return (this.count * this.segment.baskets) / (this.antecedentCount * this.consequentCount);
  }

  // Without the mined baskets, all that is known of chance is the textbook's independence.
  get adjustedLift() {
    return hasChance ? this.figure("adjusted_lift") : this.lift;
  }

  get chanceLift() {
    return this.lift / this.adjustedLift;
  }

  get chanceConfidence() {
    return this.confidence / this.adjustedLift;
  }

  // Evidence grows with both the count and the lift. The formula is that of `evidence` in sql/output/excerpt.sql.
  get evidence() {
    const lift = this.adjustedLift;
    return Math.sign(lift - 1) * this.count * (Math.log(lift) - 1 + 1 / lift);
  }

  get revenue() {
    const amounts = [this.figure("antecedent_amount"), this.figure("consequent_amount")];
    return amounts.includes(null) ? null : amounts[0] + amounts[1];
  }

  // Return the reason why a reader should not act on this rule, if there is one.
  get doubt() {
    if (this.count < FEW_BASKETS) return "too few baskets to tell";
    if (this.evidence <= -LEAST_EVIDENCE) return "below chance";
    return this.evidence < LEAST_EVIDENCE || this.adjustedLift < LEAST_ADJUSTED_LIFT ? "could be chance" : null;
  }
}

const rules = columns.id.map((_, row) => new Rule(row));
const holdsEveryRule = rules.length === report.total;

// Count the whole result's rules that have each product, on one side or on either. The page may hold fewer.
function totalsByProduct(segment, side) {
  const table = tables.rulesByProduct;
  const totals = new Map();
  table.product.forEach((number, row) => {
    if (segment && segments[table.segment[row]] !== segment) return;
    const here = (side === "consequent" ? 0 : table.on_left[row]) + (side === "antecedent" ? 0 : table.on_right[row]);
    totals.set(products[number], (totals.get(products[number]) ?? 0) + here);
  });
  return totals;
}

// Count the whole result's rules that reach a whole per cent of confidence.
function totalWithConfidence(segment, least) {
  const table = tables.rulesByConfidence;
  const counts = (row) => (!segment || segments[table.segment[row]] === segment) && table.percent[row] >= least;
  return table.rules.reduce((sum, count, row) => sum + (counts(row) ? count : 0), 0);
}
