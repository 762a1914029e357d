// Dice So Nice with interactive throws on: it takes every new message that has rolls, unless flags say otherwise.
export function diceSoNice(Hooks) {
  const seen = { thrown: [], waitingForAuthor: [] };
  Hooks.on("createChatMessage", ({ id, rolls, flags }) => {
    const { skip, interactive } = flags?.["dice-so-nice"] ?? {};
    if (rolls.length > 0 && !skip) seen[interactive === false ? "thrown" : "waitingForAuthor"].push(id);
  });
  return seen;
}
