// Roll, as strict as Foundry's or stricter: it parses every formula and adds up every term.
const MODIFIER = "(?:kh|kl|dh|dl|df|rr|r|xo|x|min|max|ms|cs|cf|c|sf|even|odd)\\d*(?:(?:[<>]=?|=)\\d+)?";
const DICE = new RegExp(`\\d+d(?:\\d+|F|c)(?:${MODIFIER})*`, "g");
const POOL = new RegExp(`\\{([^{}]*)\\}(?:${MODIFIER})*`, "g");

export const getProperty = (object, path) => path.split(".").reduce((at, key) => at?.[key], object);

function arithmetic(text) {
  if (!/^(?:[\d.+\-*/%(), ]|floor|ceil|round|abs|min|max)+$/.test(text)) throw new Error(`Bad formula ${text}`);
  return new Function(`const { floor, ceil, round, abs, min, max } = Math; return ${text};`)();
}

function totalOf(term) {
  if (term.evaluated !== true) throw new Error("A term is not evaluated");
  if (term.class === "OperatorTerm") return term.operator;
  if (term.class === "NumericTerm") return `(${term.number})`;
  if (!["Die", "FateDie", "Coin"].includes(term.class)) throw new Error(`No term class ${term.class}`);
  if (!term.modifiers.every((text) => new RegExp(`^${MODIFIER}$`).test(text))) {
    throw new Error(`Bad modifiers ${term.modifiers}`);
  }
  const counted = term.results.filter((result) => result.active);
  return `(${counted.reduce((sum, { count, result }) => sum + (count ?? result), 0) - (term.options.marginSuccess ?? 0)})`;
}

export class Roll {
  constructor(formula) {
    arithmetic(formula.replace(DICE, "1").replace(POOL, "max($1)"));
    this.formula = formula;
  }

  static fromData(data) {
    if (data.class !== "Roll") throw new Error(`No roll class ${data.class}`);
    const roll = Object.assign(new Roll(data.formula), { source: structuredClone(data) });
    const inner = data.dice.map(totalOf);
    // Inner dice give the total only where it collapsed, and a pool's modifiers are not replayed.
    const replayed = inner.length && data.terms.length === 1 && !data.terms[0].results && !data.formula.includes("{");
    const outcomes = [
      arithmetic(data.terms.map(totalOf).join(" ")),
      ...(replayed ? [arithmetic(data.formula.replace(DICE, () => inner.shift()))] : []),
    ];
    if (outcomes.some((total) => Math.abs(total - data.total) > 1e-9)) {
      throw new Error(`${data.formula} makes ${outcomes}, not ${data.total}`);
    }
    return Object.assign(roll, { total: data.total, _evaluated: data.evaluated });
  }

  static replaceFormulaData(formula, data, { missing } = {}) {
    return formula.replace(/@([\w.-]+)/g, (match, path) => `${getProperty(data, path) ?? missing ?? match}`);
  }

  get dice() {
    return [...this.source.dice, ...this.source.terms.filter((term) => term.results)];
  }

  evaluate() {
    throw new Error("A roll was made in the browser");
  }

  toJSON() {
    return this.source;
  }
}
