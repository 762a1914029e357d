import assert from "node:assert/strict";
import { test } from "node:test";
import { moneyIn, moneyText } from "./money.ts";

const coin = (id: string, label: string, value: number, change = true) => ({
  id,
  label,
  value,
  change,
});
const COINS = [
  coin("pp", "Platinum", 1000, false),
  coin("gp", "Gold", 100),
  coin("sp", "Silver", 10),
  coin("cp", "Copper", 1),
];

test("a sum is shown in the fewest of the coins that change is given in", () => {
  const shown = [250, 150_003, -10, 0].map((sum) => moneyText(COINS, sum));
  assert.deepEqual(shown, ["2 gp 5 sp", "1,500 gp 3 cp", "−1 sp", "0 gp"]);
  assert.deepEqual(
    shown.map((text) => moneyIn(COINS, text)),
    [250, 150_003, -10, 0],
  );
});

test("a sum is read as people type it", () => {
  const typed = ["2gp5sp", " 2 GP, 5 sp. ", "2.5 gp", "2,5 gold", "2 gold and 5 silvers", "250 cp"];
  for (const text of typed) assert.equal(moneyIn(COINS, text), 250, text);
  assert.equal(moneyIn(COINS, "1.15 pp"), 1150);
  assert.equal(moneyIn(COINS, "0"), 0);
});

test("a sum that could mean two things, or splits the smallest coin, is not read", () => {
  for (const text of ["", "15", "2 gp 5", "1.500 gp", "1 500 gp", "0.5 cp", "2 zorkmids", "gp"]) {
    assert.equal(moneyIn(COINS, text), undefined, text);
  }
});

test("with one coin, its name can be left out", () => {
  const credits = [coin("cr", "Credit (new)", 1)];
  const sums = ["1,500", "1500 cr", "1500 credit (new)", "1 500"].map((t) => moneyIn(credits, t));
  assert.deepEqual(sums, [1500, 1500, 1500, undefined]);
});
