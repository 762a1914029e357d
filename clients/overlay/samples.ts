// Made-up results, for the GM's test card and the builder's preview.
import type { Character, Die, TableEvent } from "../sdk/index.ts";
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
  const member = (name: string, wealth: number, condition: string): [string, Character] => [
    name,
    { kind: "character", id: name, name, scores: { wealth }, condition },
  ];
  return new Map([
    member("Kay", kay, "Middle class"),
    member("Orrin", 3, "Struggling"),
    member("Vesper", 14, "Affluent"),
  ]);
}

const kay = (before: number, after: number) => [
  { character: "Kay", name: "Kay", field: "wealth", before, after },
];

export const SAMPLE_PARTY = party(9);

/** They end on the scores that they start from, so they can loop. */
export const SAMPLES: [Party, Result][] = [
  [
    party(7),
    result({
      type: "buy",
      title: "Kay buys a laser rifle",
      outcome: "Bought, for 2 Wealth",
      success: true,
      modifiers: [{ name: "Wealth", value: 9 }],
      rolls: [
        { label: "Wealth check", formula: "1d20+9", total: 23, dice: dice(20, 14) },
        { label: "Wealth lost", formula: "1d6", total: 2, dice: dice(6, 2) },
      ],
      changes: kay(9, 7),
    }),
  ],
  [
    party(7),
    result({
      type: "roll",
      by: "Vesper",
      title: "Bribing the dockmaster",
      rolls: [
        {
          formula: "4d6kh3",
          total: 15,
          dice: [...dice(6, 6, 4), { sides: 6, face: 1, dropped: true }, ...dice(6, 5)],
        },
      ],
    }),
  ],
  [
    party(7),
    result({
      type: "buy",
      title: "Orrin tries to buy a hoverbike",
      outcome: "Can't afford it yet",
      success: false,
      modifiers: [{ name: "Wealth", value: 3 }],
      rolls: [{ label: "Wealth check", formula: "1d20+3", total: 9, dice: dice(20, 6) }],
    }),
  ],
  [party(9), result({ type: "award", title: "Salvage rights pay out", changes: kay(7, 9) })],
  [party(9), result({ type: "edit_shop", title: "The night market opens" })],
];
