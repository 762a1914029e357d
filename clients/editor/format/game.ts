/** The settings of a whole game, in the editor's sections. */
import { count } from "../../ui/words.ts";
import { publicFields } from "../names.ts";
import { isBlank, type Row, rowOf, rowsOf, textOf, valueAt } from "../rows.ts";
import { type Parts, type Setting, setting } from "../setting.ts";
import {
  asChoices,
  COINS,
  fields,
  label,
  labelsOf,
  mustBeGiven,
  settingFor,
  TABLES,
} from "./fields.ts";
import { ACTIONS, GRADES, stepParts, when, whenText } from "./steps.ts";

const section = (title: string, says: string, parts: (Setting | false)[]) =>
  setting("section", "", title, { summary: () => says, parts: () => parts });

export const hasShops = (game: Row) => Boolean(game.shops ?? game.buy);
const finished = (rows: unknown) => rowsOf(rows).filter(({ id }) => id);

const about = (game: Row) =>
  section("Name and credit", textOf(game.name), [
    setting("hidden", "format", "", { default: 1 }),
    setting("text", "name", "The game's name", { required: true, max: 100 }),
    setting("text", "blurb", "In one line", { max: 300 }),
    setting("text", "credit", "Whose rules they are", { max: 1000 }),
    setting("text", "period", "What the clock counts", { blank: "Such as Season", max: 60 }),
    setting("choice", "natural_20", "On the overlay, a natural 20 is", { ...GRADES, rare: true }),
    setting("choice", "natural_1", "On the overlay, a natural 1 is", { ...GRADES, rare: true }),
  ]);

function characters(game: Row): Setting {
  const purse = rowsOf(game.coins).length > 0 ? [{ value: "purse", label: "Purse" }] : [];
  const scores = [...purse, ...asChoices(publicFields(game))];
  return section("Characters", labelsOf(game.sheet, purse.length ? "A purse" : "No scores"), [
    fields("sheet", "On each character's sheet", {
      noun: "a score",
      max: 30,
      start: { public: true },
    }),
    setting("list", "conditions", "A word beside their scores", {
      help: "Such as Poor or Rich. The first that fits is shown.",
      noun: "a word",
      max: 12,
      rare: true,
      parts: (at) => [
        label(),
        when(at) || setting("formula", "when", "When", { blank: "Otherwise" }),
      ],
      summary: whenText,
    }),
    setting("choice", "award", "The GM's awards add to", {
      choices: [...purse, ...asChoices(game.sheet), ...asChoices(game.coins)],
      blank: scores[0]?.label ?? "Nothing",
      rare: true,
    }),
  ]);
}

const shift = (game: Row) =>
  setting("group", "shift", "", {
    rare: true,
    parts: ({ row }) => [
      setting("choice", "field", "A dearer shop changes", {
        choices: asChoices(game.price),
        blank: "Nothing",
      }),
      !isBlank(row.field) &&
        setting("number", "by", "By, for each step", { default: 1, min: -1000, max: 1000 }),
      !isBlank(row.field) && setting("flag", "percent", "That is a percentage"),
    ],
  });

const prices = (game: Row) =>
  section("Prices", labelsOf(game.price), [
    fields("price", "What a price is made of", {
      noun: "a part",
      max: 12,
      // With a usual value, a new part leaves the prices that are already typed whole.
      start: rowsOf(game.price).length > 0 ? { default: 0 } : {},
    }),
    setting("template", "price_text", "A price in words", { max: 300, rare: true }),
    shift(game),
  ]);

const FIRST_BUYING = { outcomes: [{ label: "Bought", success: true }] };

const buying = (game: Row) =>
  section(
    "Buying",
    hasShops(game)
      ? rowsOf(rowOf(game.buy).outcomes)
          .map(({ label }) => textOf(label))
          .join(" · ")
      : "No shops",
    [
      setting("flag", "shops", "This game has shops", {
        default: hasShops(game),
        unsaved: true,
        brings: () => ({ buy: game.buy ?? FIRST_BUYING }),
      }),
      hasShops(game) &&
        setting("group", "buy", "", {
          required: true,
          parts: () => [
            ...stepParts("buy"),
            setting("flag", "helper", "Another character can help", { rare: true }),
          ],
        }),
    ],
  );

const shop = (game: Row) =>
  section("Starter shop", count(rowsOf(game.shop).length, "item"), [
    setting("grid", "shop", "", {
      help: "A new table can start with these. Shops at a table are stocked on its Shop screen.",
      noun: "an item",
      max: 100,
      parts: () => [
        setting("text", "name", "Name", { required: true, max: 100 }),
        setting("hidden", "price", "", { default: {} }),
        ...finished(game.price).map((field, n) =>
          settingFor(game, field, `price.${field.id}`, {
            required: mustBeGiven(field),
            rare: n > 0 && !mustBeGiven(field),
          }),
        ),
      ],
    }),
  ]);

export const RULES: Parts = ({ root: game }) => [
  about(game),
  characters(game),
  section("Coins", labelsOf(game.coins), [COINS]),
  section("The party", labelsOf(game.party, "Nothing shared"), [
    fields("party", "What the whole party shares", { noun: "a shared score", max: 8 }),
  ]),
  prices(game),
  buying(game),
  section("Other actions", labelsOf(game.actions), [ACTIONS]),
  section("Look-up tables", labelsOf(game.tables), [TABLES]),
  section("House rules", labelsOf(game.rules), [
    fields("rules", "", {
      help: "Settings that a GM can change on the Game screen. Any formula can use them.",
      noun: "a house rule",
      max: 30,
    }),
  ]),
  hasShops(game) && shop(game),
];

/** The buyer and the price that the odds are for. */
export const SAMPLE: Parts = ({ root: game }) => {
  const figures = (part: string, rows: Row[], usual: Row = {}) =>
    rows.map((field) => {
      const own = settingFor(game, field, `sample.${part}.${field.id}`);
      const first = own.kind === "choice" ? own.choices?.[0]?.value : Math.max(0, own.min ?? 0);
      const assumed =
        valueAt(usual, `${field.id}`) ?? (isBlank(own.default) ? undefined : own.default);
      if (field.starts_as) return { ...own, blank: "The same" };
      return { ...own, default: assumed ?? (own.kind === "flag" ? false : first) };
    });
  const coins = finished(game.coins).map(({ id, label }) => ({ id, label, min: 0 }));
  // With no price of its own, the sample is the shop's first item.
  const priced = Object.keys(rowOf(valueAt(game, "sample.price"))).length > 0;
  const firstItem = priced ? {} : rowOf(valueAt(game, "shop[0].price"));
  const hidden = (field: Row) => !field.public;
  const rare = (each: Setting) => ({ ...each, rare: true });
  return [
    ...figures("sheet", [...coins, ...finished(publicFields(game))]),
    ...figures("party", finished(game.party)),
    ...figures("price", finished(game.price), firstItem),
    ...figures("sheet", finished(game.sheet).filter(hidden)).map(rare),
    ...figures("options", finished(rowOf(game.buy).inputs)).map(rare),
  ].map((each) => hasShops(game) && each);
};

export const GAME: Parts = (at) => [
  ...RULES(at),
  setting("section", "", "The sample buyer", { parts: SAMPLE }),
];
