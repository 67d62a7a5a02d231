/** Long work, which yields wherever it may pause. */
export type Work<T> = Generator<void, T>;

/** Does it without a pause. */
export function atOnce<T>(work: Work<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}
