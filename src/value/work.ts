/** Long work, which yields wherever it may pause. */
export type Work<T> = Generator<void, T>;

/** Does `work` for each item, and may pause after each. */
export function* mapping<T, R>(items: T[], work: (item: T) => Work<R>): Work<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(yield* work(item));
    yield;
  }
  return results;
}

/** Does it without a pause. */
export function atOnce<T>(work: Work<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
