import fc from "fast-check";
import { expect, test } from "vitest";
import { Roster } from "./roster";

test("a roster holds what a Map would, whenever it is asked", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(9), fc.nat(4)), { size: "medium" }), (moves) => {
      const [roster, map] = [new Roster(), new Map()];
      for (const [key, move] of moves) {
        if (move === 0) expect(roster.get(key)).toBe(map.get(key));
        else if (!map.has(key)) roster.add(map.set(key, { key, place: -1 }).get(key));
        else {
          roster.delete(map.get(key));
          map.delete(key);
        }
        expect(roster.size).toBe(map.size);
      }
      expect(new Set(roster.all())).toEqual(new Set(map.values()));
    }),
  );
});
