// A game system's rolls, which Foundry evaluates by asking a fulfillment method for each face.
const TERM = /(\d+)d(\d+|f|c|z)(kh|x|adv|wild)?(?:\[[^\]]*\])?|\d+|[-+]/g;
/** Faces and the lowest of them. `z` is a system's own die, which counts from nought. */
const SPECIAL = { f: [3, -1], c: [2, 0], z: [10, 0] };

class DiceTerm {
  constructor({ number, size, modifier, results = [], options = {} }) {
    Object.assign(this, { number, size, modifier, results, options });
  }

  get faces() {
    return SPECIAL[this.size]?.[0] ?? Number(this.size);
  }

  get denomination() {
    return this.size in SPECIAL ? this.size : `d${this.size}`;
  }

  get total() {
    const sum = this.results.reduce((sum, { result, active }) => sum + (active ? result : 0), 0);
    return this.modifier === "wild" ? sum * 2 + 100 : sum;
  }

  mapRandomFace(uniform) {
    return (SPECIAL[this.size]?.[1] ?? 1) + this.faces - 1 - Math.floor(uniform * this.faces);
  }

  async roll() {
    const { methods, defaultMethod } = CONFIG.Dice.fulfillment;
    const chosen = game.settings.get("core", "diceConfiguration")[this.denomination];
    const method = methods[chosen || defaultMethod];
    const face = method?.interactive ? undefined : await method?.handler?.(this, {});
    this.results.push({ result: face ?? this.mapRandomFace(Math.random()), active: true });
  }

  async evaluate() {
    const { results, modifier } = this;
    while (results.length < this.number) await this.roll();
    if (modifier === "adv") await this.roll();
    for (const die of modifier === "x" ? results : []) {
      if (die.result === this.faces) await this.roll();
    }
    const ranked = [...results].sort((a, b) => b.result - a.result);
    for (const die of ["kh", "adv"].includes(modifier) ? ranked.slice(1) : []) die.active = false;
  }
}

export class SheetRoll {
  constructor(formula) {
    this.formula = formula;
    this.terms = [...formula.matchAll(TERM)].map(([text, number, size, modifier]) =>
      size ? new DiceTerm({ number: Number(number), size, modifier }) : text,
    );
  }

  static fromData({ terms, ...rest }) {
    const revived = terms.map((term) => (term.size ? new DiceTerm(structuredClone(term)) : term));
    return Object.assign(new SheetRoll(rest.formula), rest, { terms: revived });
  }

  get dice() {
    return this.terms.filter((term) => term instanceof DiceTerm);
  }

  async evaluate() {
    for (const term of this.dice) await term.evaluate();
    const sum = this.terms.map((term) => (term instanceof DiceTerm ? `(${term.total})` : term));
    return Object.assign(this, { total: new Function(`return ${sum.join(" ")}`)(), _evaluated: true });
  }

  toJSON() {
    return { ...this, class: "SheetRoll" };
  }
}

/** As a sheet's button does: first the dice, and only then who speaks and who may see them. */
export async function rollFromSheet(formulas, { mode = "public", flavor = "", actor = null, post = true } = {}) {
  const rolls = [];
  for (const formula of formulas) rolls.push(await new SheetRoll(formula).evaluate());
  if (!post) return rolls.map(({ total }) => total);
  const content = `<div class="system-card">${rolls.map(({ total }) => total).join(" and ")}</div>`;
  const option = game.release.generation >= 14 ? { messageMode: mode } : { rollMode: `${mode}roll` };
  return (await ChatMessage.create({ rolls, content, flavor, speaker: { actor } }, option)).id;
}
