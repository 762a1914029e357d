// Made-up results, for the GM's test card and the builder's preview.
import type { Character, Die, PublicOdds, Rolled, TableEvent } from "../sdk/index.ts";
import { PALETTE } from "../sdk/looks.ts";
import type { Naturals } from "../ui/dice/grades.ts";
import type { Party, Result } from "./scheduler.ts";

const dice = (sides: number, ...faces: number[]): Die[] => faces.map((face) => ({ sides, face }));

const result = (event: Partial<TableEvent> & { type: string }): Result => ({
  event: { seq: 0, id: "", at: 0, ...event },
  verdict: null,
});

export const TEST_CARD = result({
  type: "test",
  title: "Test card",
  outcome: "The overlay is working",
  success: true,
  rolls: [
    {
      formula: "One of each",
      total: 42,
      dice: [
        ...dice(4, 3),
        ...dice(6, 5),
        ...dice(8, 2),
        ...dice(10, 7),
        ...dice(12, 9),
        ...dice(20, 16),
      ],
    },
  ],
});

function party(kay: number): Party {
  const member = (name: string, wealth: number, condition: string, look: Character["look"]) =>
    [name, { kind: "character", id: name, name, scores: { wealth }, condition, look }] as const;
  return new Map([
    member("Kay", kay, "Middle class", { colour: PALETTE.Blue }),
    member("Orrin", 3, "Struggling", { colour: PALETTE.Orange, dice: "wood" }),
    member("Vesper", 14, "Affluent", { colour: PALETTE.Violet, dice: "marble" }),
  ]);
}

const kay = (before: number, after: number) => [
  { character: "Kay", name: "Kay", field: "wealth", before, after },
];

const d20 = (face: number, bonus: number, label = "") => ({
  label,
  formula: `1d20+${bonus}`,
  total: face + bonus,
  dice: dice(20, face),
});

const inTwenty = (ways: number) => ({ exact: `${ways}/20`, value: ways / 20 });

const withOdds = (sample: Result, odds: Omit<PublicOdds, "type">): Result => ({
  ...sample,
  odds: { type: "public_odds", ...odds },
});

const roll = (name: string, title: string, rolled: Rolled, more: Partial<TableEvent> = {}) =>
  result({ type: "roll", character: name, roller: name, title, rolls: [rolled], ...more });

const called = (name: string) => ({ pending: name, name, character: name });

const answer = (name: string, face: number, bonus: number) =>
  roll(name, "Initiative", d20(face, bonus), { call: 1, called: [called(name)] });

/** The preview's game is one where a natural 20 is good. */
export const SAMPLE_NATURALS: Naturals = { 20: "critical", 1: "fumble" };

export const SAMPLE_PARTY = party(9);

const PURCHASE = result({
  type: "buy",
  character: "Kay",
  title: "Kay buys a laser rifle",
  outcome: "Bought for 2 Wealth",
  success: true,
  rolls: [
    d20(14, 9, "Wealth check against DC 20"),
    { label: "Wealth lost", formula: "1d6", total: 2, dice: dice(6, 2) },
  ],
  changes: kay(9, 7),
});

const MISS = result({
  type: "buy",
  character: "Orrin",
  title: "Orrin tries to buy a hoverbike",
  outcome: "Can't afford it yet",
  success: false,
  rolls: [d20(6, 3, "Wealth check against DC 21")],
});

const WARE = withOdds(result({ type: "show_ware" }), {
  ware: {
    name: "Hoverbike",
    shop: "",
    price_text: "DC 21",
    note: "One careful owner.",
    details: [{ label: "Speed", value: "180 km/h" }],
    stock: 2,
  },
  buyers: [...party(7).values()].map(({ id, name, scores }) => ({
    character: id,
    name,
    chance: inTwenty(scores.wealth ?? 0),
  })),
});

const STATS: Rolled = {
  formula: "4d6kh3",
  total: 15,
  dice: [...dice(6, 6, 4), { sides: 6, face: 1, dropped: true }, ...dice(6, 5)],
};

const CALL = result({
  type: "call_roll",
  seq: 1,
  title: "The GM calls for Initiative",
  called: [...SAMPLE_PARTY.keys()].map(called),
});

/** They end on the scores that they start from, so they can loop. */
export const SAMPLES: [Party, Result][] = [
  ...[
    withOdds(PURCHASE, { success: inTwenty(10) }),
    roll("Vesper", "Bribing the dockmaster", d20(20, 5)),
    WARE,
    withOdds(MISS, { success: inTwenty(3) }),
    roll("Orrin", "Borrowing it anyway", d20(1, 4)),
    CALL,
    answer("Kay", 9, 2),
    answer("Vesper", 17, 4),
    answer("Orrin", 12, 1),
    roll("Vesper", "Stun baton", STATS),
  ].map((sample): [Party, Result] => [party(7), sample]),
  [party(9), result({ type: "award", title: "Salvage rights pay out", changes: kay(7, 9) })],
  [party(9), result({ type: "edit_shop", title: "The night market opens" })],
];
