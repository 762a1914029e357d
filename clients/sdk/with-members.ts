import type { Table } from "./types.ts";

/** A table that has these members of its own, and the rest from whichever table `base` gives. */
export const withMembers = (base: () => Table, own: Partial<Table>) =>
  new Proxy(own as Table, {
    get(_, name) {
      const source = Object.hasOwn(own, name) ? own : base();
      const member = Reflect.get(source, name);
      return typeof member === "function" ? member.bind(source) : member;
    },
  });
