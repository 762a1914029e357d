import type { Hints } from "./index.ts";

const ALL_DUE = "Pay all that is due";

export const stardrive: Partial<Hints> = {
  labels: {
    buy_composite: "Buy in parts or bulk",
    buy_licence: "Apply for a licence",
    declare_default: "Declare a default",
    deposit_stick: "Deposit",
    issue_stick: "Get a cred stick",
    level_up: "Level up",
    on_hand: "Is it on hand?",
    pay_loan: "Make a payment",
    roll_character: "Roll starting Wealth",
    sell_service: "Sell a service",
    settle_contract: "Settle a contract",
    take_loan: "Take a loan",
    all_due: ALL_DUE,
    extra_only: "Only the extra dollars",
    payoff: "Pay off the loan",
    quarterly: "One quarterly payment",
    srd: "As the SRD has it",
    stardrive: "As Star*Drive has it",
    stick: "Cred stick",
  },
  upFront: ["stick", "occupation", "years", "down_percent", "interest", "payment", "share"],
  upFrontAt: ({ restriction = "none" }) => (restriction === "none" ? [] : ["black_market"]),
  urgent: ({ detail }) =>
    detail?.type === "loan" && Number(detail.due) > 1
      ? { label: ALL_DUE, type: "pay_loan", initial: { payment: "all_due" } }
      : undefined,
  offered: (type, { campaign }) => type !== "on_hand" || campaign.rules.on_hand !== false,
};
