/** The settings of buying and of other actions. */
import { changeableAt, inWords, stepsAt, templateInWords } from "../names.ts";
import {
  idsOf,
  isBlank,
  joined,
  listOf,
  type Row,
  rowOf,
  rowsOf,
  textOf,
  valueAt,
} from "../rows.ts";
import { choices, type Place, type Setting, setting } from "../setting.ts";
import { asChoices, fields, label, namesInSteps, naming, siblingsOf } from "./fields.ts";

export const GRADES = {
  choices: [
    { value: "critical", label: "A critical" },
    { value: "fumble", label: "A fumble" },
  ],
  blank: "Nothing special",
};

const formula = (key: string, title: string, more: Partial<Setting> = {}) =>
  setting("formula", key, title, { max: 300, ...more });
const template = (key: string, title: string, more: Partial<Setting> = {}) =>
  setting("template", key, title, { max: 300, ...more });
const words = ({ root, row, path }: Place, key: string) =>
  inWords(row[key], root, joined(path, key));
const ONLY_WHEN = formula("when", "Only when", { blank: "Always", rare: true });
const onlyWhen = (at: Place) => (isBlank(at.row.when) ? "" : `, when ${words(at, "when")}`);
const shortName = setting("id", "id", "Name in formulas", { required: true, max: 30 });

function amountText(at: Place, key: string, more: string, less: string): string {
  const isLoss = /^-\s*[\w.]+$/.test(textOf(at.row[key]));
  return isLoss ? `${less} ${words(at, key).slice(1).trim()}` : `${more} ${words(at, key)}`;
}

const howOf = (effect: Row) => effect.how ?? ("to" in effect ? "to" : "by");

function effectSummary(at: Place): string {
  const target = changeableAt(at.root, at.path).find(({ text }) => text === at.row.field);
  if (!target) return "";
  const change =
    howOf(at.row) === "to"
      ? `becomes ${words(at, "to")}`
      : amountText(at, "by", "goes up by", "goes down by");
  return `${target.label} ${change}${onlyWhen(at)}`;
}

function effectParts({ root, row, path }: Place): Setting[] {
  const targets = changeableAt(root, path).map(({ text, label }) => ({ value: text, label }));
  return [
    setting("choice", "field", "What changes", { required: true, choices: targets }),
    setting("choice", "how", "How", {
      choices: choices({ by: "Goes up or down", to: "Is set to something" }),
      default: howOf(row),
      unsaved: true,
    }),
    howOf(row) === "to"
      ? formula("to", "Set to", { required: true })
      : formula("by", "By", { required: true, help: "1 adds one, and -1 takes one away." }),
    ONLY_WHEN,
  ];
}

const effects = (key: string, title: string, more: Partial<Setting> = {}) =>
  setting("list", key, title, {
    noun: "a change",
    max: 20,
    parts: effectParts,
    summary: effectSummary,
    ...more,
  });

const NOTES = setting("list", "notes", "Notes on the card", {
  noun: "a note",
  max: 8,
  rare: true,
  parts: () => [
    template("text", "The note", { required: true }),
    { ...ONLY_WHEN, rare: false },
    setting("flag", "ours", "Mark it “Not in the book”", { rare: true }),
  ],
  summary: (at) => templateInWords(at.row.text, at.root, joined(at.path, "text")) + onlyWhen(at),
});

const READS = {
  sum: "Add them up",
  highest: "Take the highest",
  lowest: "Take the lowest",
  count: "Count the hits",
};

const readingParts = ({ read }: Row) => [
  setting("choice", "read", "Reading the dice", { choices: choices(READS), default: "sum" }),
  (read === "highest" || read === "lowest") &&
    setting("number", "keep", "How many to take", { default: 1, min: 1, max: 10 }),
  read === "count" && formula("at_least", "A hit is at least"),
  read === "count" && formula("at_most", "A hit is at most", { rare: true }),
  setting("flag", "natural", "Leave out what exploding dice add", { rare: true }),
];

const sortOf = (dice: Row) => dice.sort ?? (dice.fate ? "fate" : dice.faces ? "own" : "plain");

function diceText(at: Place): string {
  const bracketed = (text: string) => (/^\d*$/.test(text) ? text : `(${text})`);
  const sort = sortOf(at.row);
  const own = sort === "fate" ? "F" : ` [${textOf(at.row.faces)}]`;
  const sides = sort === "plain" ? bracketed(words(at, "sides")) : own;
  const exploding = sort === "plain" && at.row.explode ? ", exploding" : "";
  const count = words(at, "count") || "1";
  return /^\d+$/.test(count)
    ? `${count}d${sides}${exploding}`
    : `d${sides}${exploding} (as many as ${count})`;
}

function ownSides({ root, path }: Place): Setting[] {
  const roll = rowOf(valueAt(root, path.replace(/\.dice\[\d+\]$/, "")));
  const bounds = { min: -1000, max: 1000 };
  return [
    setting("numbers", "faces", "The number on each side", {
      help: "Such as 0, 0, 1, 1, 1, 2.",
      required: true,
      ...bounds,
    }),
    setting("words", "names", "A word for each side", { help: "With commas between.", rare: true }),
    ...[...new Set(idsOf(roll.readings))].filter(Boolean).map((id) =>
      setting("numbers", `symbols.${id}`, `What each side counts as for ${id}`, {
        blank: "The same numbers",
        ...bounds,
      }),
    ),
  ];
}

const DICE = setting("list", "dice", "Dice", {
  noun: "a kind of die",
  required: true,
  max: 4,
  start: { sides: 6 },
  parts: (at) => [
    formula("count", "How many", { default: 1 }),
    setting("choice", "sort", "Their sides are", {
      choices: choices({ plain: "Numbered", fate: "Fate dice: +, − and blank", own: "Your own" }),
      default: sortOf(at.row),
      unsaved: true,
    }),
    sortOf(at.row) === "plain" && formula("sides", "Sides", { required: true }),
    sortOf(at.row) === "plain" && setting("flag", "explode", "The top number rolls again and adds"),
    sortOf(at.row) === "fate" && setting("hidden", "fate", "", { default: true }),
    ...(sortOf(at.row) === "own" ? ownSides(at) : []),
  ],
  summary: diceText,
});

function rollSummary(at: Place): string {
  const dice = rowsOf(at.row.dice).map((row, n) =>
    diceText({ root: at.root, row, path: `${at.path}.dice[${n}]` }),
  );
  const { read = "sum", add } = at.row;
  const how = read === "sum" ? "" : `, ${READS[read as keyof typeof READS].toLowerCase()}`;
  return `${dice.join(" and ")}${how}${isBlank(add) ? "" : ` + ${words(at, "add")}`}`;
}

const ROLLS = setting("list", "rolls", "Rolls", {
  help: "A roll is made only if an outcome or a change uses it.",
  noun: "a roll",
  max: 5,
  start: { dice: [{ sides: 6 }] },
  parts: (at) => [
    ...naming(at, [
      ...idsOf(at.root.tables),
      ...namesInSteps(stepsAt(at.root, at.path).steps).filter((id) => id !== at.row.id),
    ]),
    DICE,
    ...readingParts(at.row),
    formula("add", "Then add", { blank: "Nothing" }),
    setting("list", "readings", "More readings of the same dice", {
      help: "Such as how many sixes there are, for a critical.",
      noun: "a reading",
      max: 4,
      rare: true,
      parts: ({ row }) => [shortName, ...readingParts(row)],
      summary: ({ row }) => READS[(row.read ?? "sum") as keyof typeof READS],
    }),
  ],
  summary: rollSummary,
});

const isLast = (at: Place) => siblingsOf(at).index === siblingsOf(at).rows.length - 1;

/** For lists in which the first row that holds is used. */
export const when = (at: Place) =>
  !isLast(at)
    ? formula("when", "When", { required: true })
    : "when" in at.row && formula("when", "When");
export const whenText = (at: Place) => {
  if (!isBlank(at.row.when)) return `When ${words(at, "when")}`;
  return siblingsOf(at).index > 0 ? "Otherwise" : "Always";
};

function outcomeParts(at: Place): (Setting | false)[] {
  const { on } = stepsAt(at.root, at.path);
  const delivers = on === "buy" || on === "choice";
  const offers = asChoices(rowsOf(at.root.actions).filter((action) => action.on === "choice"));
  const gone = listOf(at.row.choices).filter((id) => !offers.some(({ value }) => value === id));
  return [
    label(),
    setting("choice", "success", "It is", {
      choices: [
        { value: true, label: delivers ? "A success: they get the goods" : "A success" },
        { value: false, label: "A failure" },
      ],
      blank: "Neither success nor failure",
      required: on === "buy",
    }),
    when(at),
    effects("effects", "What it costs or changes"),
    setting("choice", "grade", "The overlay calls it", { ...GRADES, rare: true }),
    template("text", "Words on the card", { blank: "Its name", rare: true }),
    delivers && formula("quantity", "How many they get", { blank: "As asked", rare: true }),
    (on === "buy" || "retry_after" in at.row) &&
      formula("retry_after", "Game hours before they may try again", { blank: "None", rare: true }),
    NOTES,
    setting("picks", "choices", "Then they may choose to", {
      help: "To add one, make an action under “Other actions” that follows an outcome.",
      choices: [...offers, ...gone.map((id) => ({ value: `${id}`, label: `${id} (removed)` }))],
      rare: offers.length === 0,
    }),
  ];
}

function outcomeSummary(at: Place): string {
  const changes = rowsOf(at.row.effects).map((row, n) =>
    effectSummary({ root: at.root, row, path: `${at.path}.effects[${n}]` }),
  );
  return [whenText(at), ...changes].filter(Boolean).join(" · ");
}

const APPROVALS = { none: "Never", usual: "Unless the table trusts its players", always: "Always" };

/** In the order that they are played. */
export const stepParts = (on: string) => [
  fields("inputs", "What the player is asked", { noun: "a question", max: 10, rare: true }),
  setting("list", "values", "Figures worked out along the way", {
    help: "Give a formula a name, to use it in others.",
    noun: "a figure",
    max: 20,
    rare: true,
    parts: () => [shortName, formula("value", "Its formula", { required: true })],
    summary: (at) => words(at, "value"),
  }),
  setting("list", "gates", on === "everyone" ? "Who is left out" : "When it is refused", {
    noun: "a refusal",
    max: 10,
    rare: on !== "buy",
    parts: () => [
      formula("when", "Refuse when", { required: true }),
      template("refuse", "And say", { required: true }),
    ],
    summary: (at) => (isBlank(at.row.when) ? "" : `When ${words(at, "when")}`),
  }),
  setting("list", "modifiers", "Modifiers", {
    help: "They are listed on the card. A roll or an outcome must use their total.",
    noun: "a modifier",
    max: 12,
    rare: on !== "buy",
    parts: () => [label(), formula("value", "It adds", { required: true })],
    summary: (at) => (isBlank(at.row.value) ? "" : amountText(at, "value", "Adds", "Takes off")),
  }),
  { ...ROLLS, rare: on !== "buy" },
  setting("list", "outcomes", "Outcomes", {
    help: `The first that fits is the result, and the last takes whatever is left.${
      on === "buy" ? "" : " An action that always does the same needs none."
    }`,
    noun: "an outcome",
    required: on === "buy",
    max: 12,
    lastStays: true,
    start: on === "buy" ? { success: true } : {},
    parts: outcomeParts,
    summary: outcomeSummary,
  }),
  effects("effects", "What it changes, whatever the outcome", { rare: on === "buy" }),
  NOTES,
  setting("choice", "approval", "It waits for the GM", {
    choices: choices(APPROVALS),
    default: on === "buy" || on === "choice" ? "none" : "usual",
    rare: true,
  }),
];

const SUBJECTS = {
  character: "Is done by a character",
  item: "Is done to an item",
  choice: "Follows an outcome, as a choice",
  everyone: "Happens to every character",
  party: "Is done by the party",
};

function actionParts(at: Place): (Setting | false)[] {
  const on = `${at.row.on ?? "character"}`;
  return [
    ...naming(at, [], { label: "Its button says" }),
    setting("choice", "on", "It", {
      choices: choices(SUBJECTS),
      default: "character",
      ...(on === "choice" && { help: "To offer it, tick it in that outcome." }),
      brings: (value) => (value === "everyone" ? { who: "gm" } : {}),
    }),
    setting("choice", "who", "Who can use it", {
      choices: choices({ player: "Players and the GM", gm: "Only the GM" }),
      default: "player",
    }),
    on === "item" && setting("flag", "takes_item", "The item is used up, unless it fails"),
    on === "choice" && formula("when", "Offered only when", { blank: "Always" }),
    on === "choice" && setting("flag", "instead", "It first takes back what the outcome changed"),
    (on === "everyone" || on === "party") &&
      setting(
        "flag",
        "ends_period",
        `It ends the ${textOf(at.root.period).toLowerCase() || "period"}`,
      ),
    on === "everyone" &&
      setting("number", "every_hours", "Game hours between repeats", {
        help: "It then also happens by itself as time passes. A week is 168.",
        blank: "No repeats",
        min: 1,
      }),
    ...stepParts(on),
    on === "everyone" && effects("party_effects", "Then, once, for the party", { rare: true }),
    setting("text", "help", "Hint on its form", { rare: true, max: 300 }),
    setting("text", "verb", "Verb on its card", {
      help: "As in “Kay sells Rope”.",
      rare: true,
      max: 60,
    }),
  ];
}

export const ACTIONS = setting("list", "actions", "", {
  help: "Anything but buying: selling, resting, paying upkeep, or a choice after a failed roll.",
  noun: "an action",
  max: 20,

  parts: actionParts,
  summary: ({ row }) => SUBJECTS[(row.on ?? "character") as keyof typeof SUBJECTS],
});
