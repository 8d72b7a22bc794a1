// Calls to a listener wait until the Slicer is in order again, since a listener may throw, or call back.

export class Events {
  readonly #waiting: (() => void)[] = [];
  #depth = 0;

  post(event: () => void): void {
    this.#waiting.push(event);
  }

  /** Does some work, and then all that was posted, in order. The first error is thrown at the end. */
  around<Result>(work: () => Result): Result {
    const errors: unknown[] = [];
    const attempt = <Value>(step: () => Value): Value | undefined => {
      try {
        return step();
      } catch (error) {
        return void errors.push(error);
      }
    };
    this.#depth++;
    const result = attempt(work);
    while (this.#depth === 1 && this.#waiting.length > 0) attempt(this.#waiting.shift()!);
    this.#depth--;
    if (errors.length > 0) throw errors[0];
    return result as Result;
  }
}
