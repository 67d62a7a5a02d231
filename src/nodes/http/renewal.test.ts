import { expect, test, vi } from "vitest";
import { deadlineIn } from "../../net/exchange";
import { SharedInMemory } from "../../store/shared";
import { unavailable } from "../../store/sql/errors";
import { renew } from "./renewal";

const token = { access: "new", staleAt: Number.MAX_SAFE_INTEGER };

test("a token that cannot be stored yet is not asked for again, not even by whoever inherits the lease", async () => {
  const shared = new SharedInMemory();
  let stored: typeof token | undefined;
  const keeper = {
    key: "crm",
    load: async () => stored,
    request: vi.fn(async () => token),
    save: vi.fn(async () => {
      if (keeper.save.mock.calls.length === 1) lapse();
      if (keeper.save.mock.calls.length < 3) throw unavailable();
      stored = token;
    }),
  };
  const ask = () => renew(shared, keeper, async () => true, { deadline: deadlineIn(1) });
  const lapse = () => void shared.memos("token leases").delete("crm");
  expect(await Promise.all([ask(), ask()])).toEqual([token, token]);
  expect(keeper.request).toHaveBeenCalledOnce();
});

test("whoever has lost the lease before asking the provider takes the token of its next holder", async () => {
  const shared = new SharedInMemory();
  const load = vi.fn(async () => token);
  load.mockResolvedValueOnce(undefined);
  load.mockImplementationOnce(() => shared.memos("token leases").set("crm", "another", 60_000));
  const keeper = { key: "crm", load, request: vi.fn(), save: vi.fn() };
  expect(await renew(shared, keeper, async () => true, { deadline: deadlineIn(1) })).toEqual(token);
  expect(keeper.request).not.toHaveBeenCalled();
});
