type Task = () => Promise<unknown>;

/** Runs one task at a time. Of those that arrive meanwhile, only the newest is run. Tasks handle their own failures. */
export class LatestQueue {
  #busy = false;
  #next: Task | null = null;

  run(task: Task): void {
    if (this.#busy) {
      this.#next = task;
      return;
    }
    this.#busy = true;
    void task().finally(() => {
      const next = this.#next;
      this.#busy = false;
      this.#next = null;
      if (next) this.run(next);
    });
  }
}
