/** The questions, which follow the answers so far. */
import { COINS, label } from "../format/fields.ts";
import { type Row, rowOf, textOf } from "../rows.ts";
import { choices, type Parts, type Setting, setting } from "../setting.ts";
import { USUAL, type Way } from "./answers.ts";

export const UNNAMED = "My game";
const MAX_NAME = 30;

const box = (title: string, parts: (Setting | false)[]) =>
  setting("section", "", title, { parts: () => parts });
const number = (key: string, title: string, min: number, max: number, more = {}) =>
  setting("number", key, title, { required: true, min, max, ...more });
/** While another answer is half typed, it sets no bound. */
const figure = (typed: unknown, otherwise: number) =>
  /^-?\d+$/.test(textOf(typed)) ? Number(typed) : otherwise;

const WAY = setting("cards", "way", "", {
  required: true,
  brings: (way) => USUAL[way as Way],
  choices: [
    {
      value: "total",
      label: "Roll and add a score",
      help: "Such as d20 + Wealth against the price.",
    },
    {
      value: "bands",
      label: "Roll for full or partial success",
      help: "Such as 2d6 + Wealth: 10 or more, 7 to 9, or a miss.",
    },
    {
      value: "pool",
      label: "Roll a pool and count hits",
      help: "One die for each point of the score.",
    },
    { value: "under", label: "Roll under a score", help: "Such as d100 at or under Credit." },
    {
      value: "money",
      label: "Pay with money",
      help: "Your own coins or notes, with change. No dice.",
    },
  ],
});

function score(answers: Row): Setting {
  // A pool has no room for more dice than this.
  const [least, most] = answers.way === "pool" ? [0, 50] : [-1000, 1000];
  const [lowest, highest] = [figure(answers.lowest, least), figure(answers.highest, most)];
  return box("What is the score?", [
    setting("text", "score", "It is called", { required: true, max: MAX_NAME }),
    setting("choice", "holder", "It belongs to", {
      choices: choices({ sheet: "Each character", party: "The whole party" }),
    }),
    number("lowest", "Lowest", least, most),
    number("highest", "Highest", lowest, most),
    number("start", "Starts at", lowest, Math.max(lowest, highest)),
  ]);
}

const dice = ({ way, sides, full }: Row) =>
  box("What is rolled?", [
    way !== "pool" && number("count", "How many dice", 1, 10),
    number("sides", "Sides on each", 2, 100),
    way === "pool" && number("hit", "A hit is at least", 1, figure(sides, 100)),
    way === "bands" && number("full", "Full success from", -1000, 1000),
    way === "bands" && number("partial", "Partial success from", -1000, figure(full, 1000) - 1),
  ]);

function price({ way, stated }: Row, name: string): Setting {
  const meaning = {
    total: `The dice plus ${name} must reach it.`,
    bands: "It is taken off the roll, so 0 is an ordinary price.",
    pool: "It is the number of hits needed.",
    under: `It is taken off ${name} for the roll, so 0 is an ordinary price.`,
  }[`${way}`];
  return {
    ...box("How is a price stated?", [
      setting("text", "price_name", "A price is called", { required: true, max: MAX_NAME }),
      setting("choice", "stated", "It is written as", {
        choices: choices({ number: "A number", words: "A word, such as Costly" }),
      }),
      stated === "words" &&
        setting("grid", "ranks", "The words, cheapest first", {
          noun: "a word",
          required: true,
          max: 40,
          parts: () => [
            label({ label: "Word", max: MAX_NAME }),
            number("value", "Counts as", -1000, 1000),
          ],
        }),
    ]),
    help: meaning,
  };
}

const cost = (key: string, title: string, name: string) =>
  setting("group", key, "", {
    parts: ({ row }) => [
      setting("choice", "kind", title, {
        choices: choices({
          nothing: "Nothing",
          fixed: `A fixed amount of ${name}`,
          rolled: `A rolled amount of ${name}`,
          price: `As much ${name} as the price`,
        }),
      }),
      row.kind === "fixed" && number("amount", "How much", 1, 1000),
      row.kind === "rolled" && number("count", "Dice", 1, 10),
      row.kind === "rolled" && number("sides", "Sides", 2, 100),
    ],
  });

function costs(answers: Row, name: string): Setting {
  const bands = answers.way === "bands";
  const paying = [answers.on_success, bands && answers.on_partial].map(rowOf);
  const pays = paying.some(({ kind = "nothing" }) => kind !== "nothing");
  return box("What does it cost?", [
    cost("on_success", bands ? "A full success costs" : "Success costs", name),
    bands && cost("on_partial", "A partial success costs", name),
    cost("on_failure", "Failure costs", name),
    answers.way === "total" &&
      setting("choice", "cheap", `If the price is no higher than ${name}`, {
        choices: choices({
          usual: "Roll and pay as usual",
          free: "Roll, but success costs nothing",
          unrolled: "It is bought with no roll or cost",
        }),
      }),
    setting("flag", "bars", `Nothing can be bought while ${name} is at its lowest`),
    pays &&
      answers.holder === "sheet" &&
      setting("flag", "refunds", `Selling a thing gives back the ${name} that it cost`),
  ]);
}

export const QUESTIONS: Parts = ({ row: answers }) => {
  const name = textOf(answers.score) || "the score";
  const first = [
    box("What is your game called?", [
      setting("text", "name", "The game's name", { blank: UNNAMED, max: 100 }),
    ]),
    box("How does a character buy something?", [WAY]),
  ];
  if (answers.way !== "money") {
    return [...first, score(answers), dice(answers), price(answers, name), costs(answers, name)];
  }
  return [
    ...first,
    box("What is the money?", [{ ...COINS, required: true }]),
    box("What do things sell for?", [
      number("sale", "Percent of their price", 0, 100, { help: "With 0, nothing can be sold." }),
    ]),
  ];
};
